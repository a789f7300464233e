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
