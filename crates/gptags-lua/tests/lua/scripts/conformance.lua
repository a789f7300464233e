-- One check for each file of vectors. Some of their names are not registered, on purpose.

local tag, integer = gptags.unchecked_tag, gptags.integer

local function entries(list)
    local values = {}
    for _, pair in ipairs(list) do
        values[tag(pair[1])] = integer(pair[2])
    end
    return values
end

local function holds(collection, list)
    local values = {}
    for key, value in collection:iter() do
        values[key] = value
    end
    same(values, entries(list))
end

local function conditions(list)
    for _, condition in ipairs(list) do
        condition.tag, condition.value = tag(condition.tag), integer(condition.value)
    end
    return list
end

local checks = {}

function checks.names(case)
    same(gptags.registry.validate(case.name), case.valid)
end

function checks.hierarchy(case)
    local names = {}
    for nth, descendant in ipairs(tag(case.tag):descendants()) do
        names[nth] = descendant:name()
    end
    table.sort(names)
    same(names, case.descendants)
    same(tag(case.tag):is_registered(), case.registered)
end

function checks.arithmetic(case)
    local counter = tag("Counter")
    local collection = gptags.collection({ [counter] = integer(case.current) })
    collection:apply(counter, case.op, integer(case.operand))
    same(collection:get(counter), integer(case.result))
end

function checks.collections(case)
    local a, wanted = gptags.collection(entries(case.a)), tag(case.tag)
    local function ask(name, argument)
        return a[case.exact and name .. "_exact" or name](a, argument)
    end
    same(ask("contains", wanted), case.contains)
    holds(ask("matching", wanted), case.matching)
    holds(ask("excluding", wanted), case.excluding)
    for _, b in ipairs({ entries(case.b), gptags.collection(entries(case.b)) }) do
        same(ask("contains_all", b), case.all)
        same(ask("contains_any", b), case.any)
        same(ask("contains_none", b), case.none)
        holds(ask("shared", b), case.shared)
        holds(ask("exclusive", b), case.exclusive)
    end
    same(a:contains_any_descendant_of(wanted), case.any_descendant)
    same(a:contains_only_descendants_of(wanted), case.only_descendants)
    same(a:contains_all_descendants_of(wanted), case.all_descendants)
end

function checks.conditions(case)
    local collection, list = gptags.collection(entries(case.collection)), conditions(case.conditions)
    same(gptags.evaluate_conditions(list, collection), case.result)
    same(gptags.query(list):matches(collection), case.result)
    if #list == 1 then
        same(gptags.condition(list[1]):evaluate(collection), case.result)
    end
end

function checks.operations(case)
    local collection = gptags.collection(entries(case.collection))
    local operation = gptags.operation({
        tag = tag(case.tag),
        arithmetic = case.arithmetic,
        value = integer(case.value),
        conditions = conditions(case.conditions),
    })
    same(operation:should_apply(collection), case.applied)
    same(operation:apply(collection), case.applied)
    holds(collection, case.after)
end

return checks
