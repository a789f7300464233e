-- The assertions that the other scripts use.
-- luacheck: globals test same fails is_luajit is_luau

is_luajit = _VERSION == "Lua 5.1"
is_luau = _VERSION:find("^Luau") ~= nil

function test(name, body)
    local passed, problem = pcall(body)
    if not passed then
        error(name .. ": " .. tostring(problem), 0)
    end
end

local function show(value)
    if type(value) ~= "table" then
        return tostring(value)
    end
    local parts = {}
    for key, item in pairs(value) do
        parts[#parts + 1] = tostring(key) .. " = " .. show(item)
    end
    table.sort(parts)
    return "{ " .. table.concat(parts, ", ") .. " }"
end

local function equal(a, b)
    if type(a) ~= "table" or type(b) ~= "table" then
        return a == b
    end
    for _, sides in ipairs({ { a, b }, { b, a } }) do
        for key, item in pairs(sides[1]) do
            if not equal(item, sides[2][key]) then
                return false
            end
        end
    end
    return true
end

function same(actual, expected)
    if not equal(actual, expected) then
        error("expected " .. show(expected) .. ", but got " .. show(actual), 2)
    end
end

-- The error's first line must have `part` in it, and a line of a script.
function fails(part, body)
    local passed, problem = pcall(body)
    if passed then
        error("expected the error: " .. part, 2)
    end
    local first = tostring(problem):match("[^\n]*")
    if not (first:find(part, 1, true) and first:find("%w%.lua:%d+: ")) then
        error("expected a line and: " .. part .. "\nbut got: " .. tostring(problem), 2)
    end
end
