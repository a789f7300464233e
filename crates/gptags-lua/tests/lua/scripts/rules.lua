local tag = gptags.tag
local hero = gptags.collection({
    "Effects.Buff.Speed",
    "Test.Bool",
    ["Player.Class"] = "Classes.Melee.Rogue",
    ["Stat.Health"] = 2.5,
    ["Stat.MaxHealth"] = 10,
    ["Stat.Morale"] = -3,
})

test("conditions compare in the tag's type", function()
    local function holds(name, comparison, value)
        return gptags.condition({ tag = name, comparison = comparison, value = value }):evaluate(hero)
    end
    assert(holds("Stat.Health", "Less", 2.75) and not holds("Stat.Health", "Less", 2.5))
    assert(holds("Stat.Health", "Less", { value_of = "Stat.MaxHealth" }))
    assert(holds("Stat.Morale", "Less", -2.5) and holds("Stat.Morale", "Less", math.huge))
    assert(holds("Stat.Level", "Greater", -1))
    assert(holds("Test.Bool", "Equal", true) and not holds("Test.Bool", "Equal", false))
    assert(holds("Player.Class", "Is", "Classes.Melee") and holds("Player.Class", "IsNot", tag("Classes.Magic")))
    assert(holds("Player.Class", "NotEqual", "Classes.Melee") and holds("Player.Class", "Equal", "Classes.Melee.Rogue"))
end)

test("a condition is exact unless it says otherwise", function()
    same(gptags.condition({ tag = "Effects" }):evaluate(hero), false)
    same(gptags.condition({ tag = "Effects", exact = false }):evaluate(hero), true)
    same(tostring(gptags.condition({ tag = "Effects" })), "exact(Effects)")
    same(gptags.condition({ tag = "Effects" }), gptags.condition({ tag = "Effects", comparison = "Exists" }))
end)

test("queries", function()
    local query = gptags.query("Effects.Buff  and  Stat.Health > 3")
    same({ query:matches(hero), hero:matches("Effects.Buff"), hero:matches("") }, { false, true, true })
    same(query:tags(), { tag("Effects.Buff"), tag("Stat.Health") })
    assert(query:explain(hero):find("Stat.Health = 2.5", 1, true))
    assert(query == gptags.query(tostring(query)) and query ~= gptags.query("Quest") and query ~= hero)
    local found = gptags.query("Effects"):filter({ gptags.collection(), hero })
    assert(#found == 1 and rawequal(found[1], hero))
end)

test("operations", function()
    local c = hero:clone()
    same({ c:run("Stat.Health += 1.5 if Effects"), c:run("Stat.Health = 0 if Quest") }, { true, false })
    same(c:run({ tag = "Stat.Health", arithmetic = "Mul", value = 2, guard = "Effects" }), true)
    same(c:run({ tag = "Stat.Health", value = 1, guard = "Quest" }), false)
    same(c:get("Stat.Health"), 8)
    c:run({ tag = "Quest.Done" })
    c:run({ tag = "Test.Bool", value = false })
    c:run({ tag = "Test.Tag", value = { value_of = "Player.Class" } })
    same({ c:get("Quest.Done"), c:get("Test.Bool"), c:get("Test.Tag") }, { 1, false, tag("Classes.Melee.Rogue") })
    assert(c:run("Test.Bool = true") and c:run("Player.Class = Classes.Magic") and c:run("Test.Tag = 0"))
    assert(c:run("Stat.Level = 5.0") and c:run("Stat.Level *= 0.5") and c:matches("Stat.Level == 2"))
    local operation = gptags.operation({ tag = "Stat.Level", arithmetic = "Add", value = 2 })
    same({ tostring(operation), operation }, { "Stat.Level += 2", gptags.operation("Stat.Level += 2") })
end)

test("a rule's text gives what it gives in Rust, also where a number does not fit the type", function()
    local c = gptags.collection({ ["Stat.Mana"] = 10, ["Stat.Level"] = 3 })
    assert(c:run("Stat.Mana -= 3.5") and c:run("Stat.Level = -1"))
    same(c:to_table(), { ["Stat.Mana"] = 6 })
    assert(gptags.action("Stat.Mana -= 3.5; Stat.Morale += 3000000000"):apply(c))
    same(c:to_table(), { ["Stat.Mana"] = 2, ["Stat.Morale"] = 2147483647 })
end)

test("queries and formulas read scopes", function()
    local rat = gptags.collection({ ["Stat.Health"] = 1 })
    local stronger = gptags.query("Stat.Health > target:Stat.Health * 2")
    same({ stronger:matches(hero, { target = rat }), rat:matches(stronger, { target = hero }) }, { true, false })
    assert(stronger:explain(hero):find("the scope `target` is not supplied", 1, true))
    local formula = gptags.formula("Stat.Health * 2 + target:Stat.Health + count(world:Stat)")
    same(formula:eval(hero, { target = rat, world = hero }), 9)
    assert(formula:explain(hero, { target = rat }):find("target:Stat.Health = 1.0", 1, true))
    same({ gptags.formula(1.5):eval(rat), gptags.formula(-2):eval(rat), formula }, {
        1.5, -2, gptags.formula(tostring(formula)),
    })
    same({ hero:number("Test.Bool"), hero:number("Stat.Morale"), hero:number("Quest") }, { 1, -3, 0 })
    same(gptags.registry.scopes(), { "source", "target", "world" })
    same({ tag("Player.Class"):value_family(), tag("Test.Tag"):value_family() }, { tag("Classes") })
end)

local bolt = gptags.action({ "require Stat.Mana >= 20", "Stat.Mana -= 20; target:Stat.Health -= Stat.Power * 1.5" })

test("an action changes every collection before any callback runs", function()
    local witch = gptags.collection({ ["Stat.Mana"] = 30, ["Stat.Power"] = 4 })
    local knight, seen = gptags.collection({ ["Stat.Health"] = 40 }), {}
    witch:subscribe_all(function() seen[#seen + 1] = knight:get("Stat.Health") end)
    same(bolt:plan(witch, { target = knight }), {
        { tag = tag("Stat.Mana"), old = 30, new = 10 },
        { tag = tag("Stat.Health"), old = 40, new = 34, scope = "target" },
    })
    same({ bolt:apply(witch, { target = knight }) }, { true })
    local reason = "FAIL  require Stat.Mana >= 20  (Stat.Mana = 10)"
    same({ bolt:apply(witch, { target = knight }) }, { false, reason })
    same({ bolt:plan(witch, { target = knight }) }, { nil, reason })
    same({ seen, witch:get("Stat.Mana"), knight:get("Stat.Health") }, { { 34 }, 10, 34 })
end)

test("two scopes may be one collection, and a failed callback does not silence the others", function()
    local witch = gptags.collection({ ["Stat.Mana"] = 40, ["Stat.Power"] = 4, ["Stat.Health"] = 20 })
    assert(bolt:apply(witch, { target = witch }))
    same({ witch:get("Stat.Mana"), witch:get("Stat.Health") }, { 20, 14 })
    local knight, heard = gptags.collection(), false
    witch:subscribe_all(function() error("out of breath") end)
    knight:subscribe_all(function() heard = true end)
    fails("out of breath", function() bolt:apply(witch, { target = knight }) end)
    same({ heard, witch:get("Stat.Mana"), knight:get("Stat.Health") }, { true, 0, -6 })
end)

test("mistakes in rules and scopes", function()
    fails("unknown scope `taregt`; did you mean `target`?", function() bolt:apply(hero, { taregt = hero }) end)
    fails("scope `target`: expected a collection", function() bolt:apply(hero, { target = { "Quest" } }) end)
    fails("expected the name of a scope as a key", function() bolt:apply(hero, { hero }) end)
    fails("expected a table of scopes", function() bolt:apply(hero, hero) end)
    fails("unknown tag `Qest`", function() gptags.action({ "add Quest", "add Qest" }) end)
    fails("use gptags.action", function() hero:run("target:Stat.Level += 1") end)
    fails("but got NaN", function() gptags.formula(0 / 0) end)
end)

test("a value in a table is judged by the type of its tag", function()
    local ghost = gptags.unchecked_tag("Mod.Ghost")
    local haunted = gptags.collection({ ["Test.Tag"] = ghost, ["Test.F64"] = 2e16 })
    assert(gptags.condition({ tag = "Test.Tag", comparison = "Equal", value = ghost }):evaluate(haunted))
    assert(gptags.condition({ tag = "Test.F64", comparison = "Greater", value = 1e16 }):evaluate(haunted))
    fails("expected a number", function() gptags.operation({ tag = "Stat.Health", value = ghost }) end)
end)
