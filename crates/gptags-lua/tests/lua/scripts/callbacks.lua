local tag, new = gptags.tag, gptags.collection
local RUNAWAY = "callbacks keep causing more callbacks"

local function recorder(log, label)
    return function(...)
        log[#log + 1] = { label, ... }
    end
end

local function level_up(c)
    return function() c:apply("Stat.Level", "Add", 1) end
end

test("each kind hears what it asked for, typed, in the order of subscription", function()
    local c, other, log = new(), new(), {}
    c:subscribe("Stat", recorder(log, "family"))
    c:subscribe_exact("Stat", recorder(log, "exact"))
    c:subscribe_presence("Stat", recorder(log, "presence"))
    c:subscribe_all(recorder(log, "all"))
    other:subscribe_all(recorder(log, "other"))
    c:set("Stat.Health", 1.5)
    c:set("Stat.Health", 1.5)
    c:set("Player.Class", "Classes")
    c:remove_matching("Stat")
    local health = tag("Stat.Health")
    same(log, {
        { "family", health, 0, 1.5 },
        { "presence", true },
        { "all", health, 0, 1.5 },
        { "all", tag("Player.Class"), nil, tag("Classes") },
        { "family", health, 1.5, 0 },
        { "presence", false },
        { "all", health, 1.5, 0 },
    })
end)

test("a callback may change its collection, and everyone hears the changes in order", function()
    local c, log = new(), {}
    c:subscribe("Stat.Level", function(_, _, level) c:set("Stat.Level", math.min(level, 10)) end)
    c:subscribe_all(function(_, old, level) log[#log + 1] = old .. ">" .. level end)
    c:set("Stat.Level", 15)
    same({ c:get("Stat.Level"), log }, { 10, { "0>15", "15>10" } })
end)

test("presence alternates when a callback undoes the change", function()
    local c, log = new(), {}
    c:subscribe_presence("Effects", function() c:clear() end)
    c:subscribe_presence("Effects", function(present) log[#log + 1] = present end)
    c:add("Effects.Buff")
    same(log, { true, false })
end)

test("after an error the others still run, and the change stays", function()
    local c, log = new(), {}
    local first = c:subscribe_all(function() error("first") end)
    local second = c:subscribe_all(function() error({}) end)
    c:subscribe_all(recorder(log))
    fails("first", function() c:add("Quest") end)
    same({ #c, #log }, { 1, 1 })
    c:unsubscribe(first)
    same(pcall(c.clear, c), false)
    c:unsubscribe(second)
    c:add("Quest")
    same(#log, 3)
end)

test("a callback cannot yield, but may run in a coroutine", function()
    local c, log = new(), {}
    c:subscribe("Quest", function() coroutine.yield() end)
    c:subscribe_all(recorder(log))
    local passed, problem = coroutine.resume(coroutine.create(function() c:add("Quest") end))
    assert(not passed and tostring(problem):find("yield"))
    coroutine.wrap(function() c:add("World") end)()
    same(#log, 2)
end)

test("unsubscribing takes effect at once, and subscribing at the next change", function()
    local c, log = new(), {}
    local own, later
    own = c:subscribe_all(function()
        same({ c:unsubscribe(own), c:unsubscribe(later), c:unsubscribe(own) }, { true, true, false })
        c:subscribe_all(recorder(log, "new"))
    end)
    later = c:subscribe_all(recorder(log, "ended"))
    c:assign({ "Quest", "World" })
    same(log, {})
    c:remove("Quest")
    same(log, { { "new", tag("Quest"), 1, 0 } })
end)

test("another collection's subscription is left alone", function()
    local a, b, log = new(), new(), {}
    local of_a = a:subscribe_all(recorder(log, "a"))
    b:subscribe_all(recorder(log, "b"))
    same(b:unsubscribe(of_a), false)
    a:add("Quest")
    b:add("Quest")
    same(#log, 2)
end)

test("an endless loop is stopped, and the collection works afterwards", function()
    local c, log = new(), {}
    local loops = { c:subscribe_all(level_up(c)), c:subscribe_all(level_up(c)) }
    fails(RUNAWAY, level_up(c))
    same(c:get("Stat.Level"), 10003)
    c:unsubscribe(loops[1])
    c:unsubscribe(loops[2])
    c:subscribe_all(recorder(log))
    c:add("Quest")
    same(#log, 1)
end)

test("presence still alternates after a loop was stopped", function()
    local c, last = new(), false
    local flip = c:subscribe_presence("Quest", function(present) c:set("Quest", present and 0 or 1) end)
    c:subscribe_presence("Quest", function(present)
        assert(present ~= last)
        last = present
    end)
    fails(RUNAWAY, function() c:add("Quest") end)
    c:unsubscribe(flip)
    c:clear()
    c:add("Quest")
    same(last, true)
    c:clear()
    same(last, false)
end)

test("two collections that feed each other are stopped", function()
    local a, b = new(), new()
    a:subscribe_all(level_up(b))
    b:subscribe_all(level_up(a))
    fails(RUNAWAY, level_up(a))
end)

test("endless recursion through new collections is stopped, even if it branches and hides the errors", function()
    local calls = 0
    local function spawn()
        calls = calls + 1
        local c = new()
        c:subscribe_all(function() pcall(spawn) end)
        c:subscribe_all(spawn)
        c:add("Quest")
    end
    fails(RUNAWAY, spawn)
    same(calls, 33)
end)

test("a callback that calls itself for ever is Lua's own error", function()
    local c = new()
    local function again()
        return 1 + again()
    end
    c:subscribe_all(again)
    assert(tostring(select(2, pcall(c.add, c, "Quest"))):find("stack overflow"))
end)

test("collections and ended callbacks are collected", function()
    local weak, kept = setmetatable({}, { __mode = "k" }), new()
    local function fill()
        for _ = 1, 20 do
            local c = new()
            local callback = level_up(c)
            local subscription = c:subscribe("Quest", callback)
            c:add("Quest")
            if is_luau then
                c:unsubscribe(subscription)
            end
            kept:unsubscribe(kept:subscribe_all(callback))
            weak[c], weak[callback] = true, true
        end
    end
    fill()
    for _ = 1, 3 do
        collectgarbage()
    end
    same(next(weak), nil)
end)
