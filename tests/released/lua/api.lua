-- Every function and method that scripts have.

local tag, new, registry = gptags.tag, gptags.collection, gptags.registry
assert(require("gptags") == gptags)

local function names(tags)
    local list = {}
    for index, it in ipairs(tags) do list[index] = it:name() end
    return table.concat(list, " ")
end

local function fails(action, ...)
    return not pcall(action, ...)
end

-- Tags
local weak, hex = tag("Hex.Curse.Weak"), tag("Hex")
assert(weak:name() == "Hex.Curse.Weak" and weak:leaf_name() == "Weak" and weak:is_registered())
assert(tag("Hex.Doze") == tag("Hex.Sleep") and tag("Hex.Sleep"):id() == "15124626717138434668")
assert(gptags.tag_from_id(weak:id()) == weak and weak:follow_redirects() == weak and weak ~= "Hex.Curse.Weak")
assert(not gptags.unchecked_tag("Hex.Frost"):is_registered() and fails(tag, "Hex.Frost") and fails(tag, 5))
assert(tag("Hero.Health"):value_type() == "f32" and weak:parent() == tag("Hex.Curse") and hex:parent() == nil)
assert(names(weak:ancestors()) == "Hex.Curse Hex" and names(hex:children()) == "Hex.Curse Hex.Sleep")
assert(#hex:descendants() == 4 and weak:matches("Hex") and weak:is_descendant_of(hex) and hex:is_ancestor_of(weak))
assert(tostring(hex) == "Hex" and "a " .. hex == "a Hex" and tag("Boon") < hex and hex <= hex)
assert(({ [hex] = 1 })[tag("Hex")] == 1)

-- Values
local typed = new({ ["Hero.Health"] = 2.5, ["Hero.Mood"] = -3, ["Hero.Awake"] = true, ["Hero.Role"] = "Role.Mage" })
assert(typed:get("Hero.Health") == 2.5 and typed:get("Hero.Mood") == -3 and typed:get("Hero.Awake") == true)
assert(typed:get("Hero.Role") == tag("Role.Mage") and typed:to_table()["Hero.Mood"] == -3)
assert(new():get("Hero.Level") == 0 and new():get("Hero.Awake") == false and new():get("Hero.Role") == nil)
assert(fails(typed.set, typed, "Hero.Mood", "text") and typed:get("Hero.Mood") == -3)
for arithmetic, result in pairs({ Set = 2, Add = 9, Sub = 5, Mul = 14, Div = 3, Min = 2, Max = 7 }) do
    local applied, merged = new({ ["Hero.Level"] = 7 }), new({ ["Hero.Level"] = 7 })
    applied:apply("Hero.Level", arithmetic, 2)
    merged:merge({ ["Hero.Level"] = 2 }, arithmetic)
    assert(applied:get("Hero.Level") == result and applied == merged)
end
typed:apply("Hero.Luck", "Set", { value_of = "Hero.Health" })
assert(typed:get("Hero.Luck") == 2.5)
typed:set("Hero.Level", gptags.integer("18446744073709551615"))
local large = typed:get("Hero.Level")
assert(tostring(large) == "18446744073709551615" and large == gptags.integer("18446744073709551615"))
assert(large:to_number() == 2 ^ 64 and "" .. large == tostring(large))

-- Questions
local hero = new({ "Boon.Haste", ["Hex.Curse.Weak"] = 3, ["Hex.Sleep"] = 2 })
assert(#hero == 3 and hero:len() == 3 and not hero:is_empty() and hero:is_writable() and hero:clone() == hero)
assert(#hero:tags() == 3 and #hero:unregistered() == 0 and type(tostring(hero)) == "string")
local sum = 0
for it, value in hero:iter() do sum = sum + value + hero:get(it) end
if _VERSION == "Lua 5.4" then
    for it, value in pairs(hero) do assert(hero:get(it) == value) end
end
assert(sum == 12)
assert(hero:contains(hex) and not hero:contains_exact(hex))
assert(hero:contains_all({ "Hex", "Boon" }) and not hero:contains_all_exact({ "Hex" }))
assert(hero:contains_any({ "Hex", "Role" }) and not hero:contains_any_exact({ "Hex" }))
assert(not hero:contains_none({ "Hex" }) and hero:contains_none_exact({ "Hex" }))
assert(#hero:matching(hex) == 2 and #hero:matching_exact(hex) == 0)
assert(#hero:excluding(hex) == 1 and #hero:excluding_exact(weak) == 2)
assert(#new({ hex }):shared(hero) == 1 and #new({ hex }):shared_exact(hero) == 0)
assert(#hero:exclusive({ hex }) == 3 and #hero:exclusive_exact({ hex }) == 4)
assert(hero:contains_any_descendant_of(hex) and not hero:contains_only_descendants_of(hex))
assert(hero:contains_all_descendants_of("Boon"))
assert(hero:count_matching(hex) == 2 and hero:sum_matching(hex) == 5)
local largest, value = hero:max_matching(hex)
assert(largest == weak and value == 3)
local changes = hero:changes_since(hero:excluding(weak))
assert(#changes == 1 and changes[1].tag == weak and changes[1].old == 0 and changes[1].new == 3)

-- Changes and subscriptions
local changed, heard = new(), {}
local function hear(who)
    return function(it, old, now) heard[#heard + 1] = who .. " " .. it .. " " .. old .. ">" .. now end
end
local subscriptions = {
    changed:subscribe(hex, hear("family")),
    changed:subscribe_exact(weak, hear("exact")),
    changed:subscribe_all(hear("all")),
    changed:subscribe_presence(hex, function(present) heard[#heard + 1] = tostring(present) end),
}
changed:add(weak)
for _, subscription in ipairs(subscriptions) do changed:unsubscribe(subscription) end
changed:remove(weak)
assert(table.concat(heard, ",") == "family Hex.Curse.Weak 0>1,exact Hex.Curse.Weak 0>1,all Hex.Curse.Weak 0>1,true")
assert(changed:is_empty())
changed:assign(hero)
changed:remove_matching("Hex.Curse")
changed:remove_all({ "Boon.Haste" })
assert(names(changed:tags()) == "Hex.Sleep")
changed:clear()
assert(#changed == 0)

-- Rules
local answers = {
    Equal = true, NotEqual = false, Less = false, LessEqual = true, Greater = false, GreaterEqual = true,
}
for comparison, answer in pairs(answers) do
    assert(gptags.condition({ tag = weak, comparison = comparison, value = 3 }):evaluate(hero) == answer)
end
assert(gptags.condition({ tag = "Hero.Role", comparison = "Is", value = "Role" }):evaluate(typed))
assert(gptags.condition({ tag = "Hero.Role", comparison = "IsNot", value = "Role.Melee" }):evaluate(typed))
assert(gptags.condition({ tag = hex, comparison = "NotExists" }):evaluate(hero))
assert(gptags.condition({ tag = hex }) == gptags.condition({ tag = hex, comparison = "Exists" }))
for logic, answer in pairs({ And = false, Or = true, Xor = true }) do
    assert(gptags.evaluate_conditions({ { tag = hex, exact = false, logic = logic }, { tag = "Role" } }, hero) == answer)
end
local query = gptags.query("Hex and not Role")
assert(query:matches(hero) and hero:matches(query) and hero:matches("Boon") and hero:matches({ { tag = weak } }))
assert(names(query:tags()) == "Hex Role" and type(query:explain(hero)) == "string")
assert(query:filter({ new(), hero })[1] == hero and gptags.query(tostring(query)) == query)
assert(fails(gptags.query, "Hex and and"))
local operation = gptags.operation({
    tag = "Hero.Level", arithmetic = "Add", value = 2, conditions = { { tag = weak } }, guard = "Boon",
})
assert(operation:should_apply(hero) and operation:apply(hero) and not operation:apply(new()))
assert(hero:run(operation) and hero:run("Hero.Level *= 1.5") and hero:get("Hero.Level") == 6)
assert(gptags.operation(tostring(gptags.operation("Hero.Level += 2"))) == gptags.operation("Hero.Level += 2"))

-- The registry
assert(registry.find("Hex") == hex and registry.find("Nope") == nil and registry.is_registered("Hex"))
assert(registry.validate("A.b") and not registry.validate("A..b"))
assert(#registry.all() == 20 and names(registry.roots()) == "Boon Hero Hex Role")
assert(registry.sources()[1] == "tags/game.gptags")
local generation, fingerprint = registry.generation(), registry.fingerprint()
local frozen = new({ gptags.unchecked_tag("Hex.Frost") })
registry.register({ "Hex.Frost" })
registry.unregister("Boon")
frozen:refresh()
assert(frozen:contains(hex) and not registry.is_registered("Boon") and registry.generation() > generation)
registry.reset()
registry.set_source("mod", '{ "registered": true, "tags": ["Ice"], "redirects": { "Hex.Frost": "Ice" } }')
frozen:follow_redirects()
assert(names(frozen:tags()) == "Ice" and registry.remove_source("mod") and registry.fingerprint() == fingerprint)
