local tag, new = gptags.tag, gptags.collection

test("a table lists tags and gives values", function()
    local c = new({ "Quest.Done", tag("Stat.Health"), ["Player.Class"] = "Classes.Magic", [tag("Stat.Level")] = 3 })
    local expected = { ["Quest.Done"] = 1, ["Stat.Health"] = 1, ["Player.Class"] = "Classes.Magic", ["Stat.Level"] = 3 }
    same(c:to_table(), expected)
    same({ #c, c:len(), c:is_empty(), new():is_empty(), c:is_writable() }, { 4, 4, false, true, true })
    assert(c:contains_all({ "Player.Class", "Quest" }))
    same(tostring(new({ ["Stat.Health"] = 1.5 })), "{Stat.Health: 1.5}")
end)

test("collections are equal by content, and copies are apart", function()
    local c = new({ "Quest.Done" })
    local copy, other = c:clone(), new(c)
    assert(c == copy and c == other and c ~= tag("Quest.Done"))
    copy:clear()
    other:remove("Quest.Done")
    assert(c ~= copy and #c == 1 and #other == 0)
end)

test("a loop may change its collection", function()
    local c, seen = new({ ["Stat.Level"] = 2, ["Stat.Health"] = 0.5 }), {}
    for key, value in ((is_luajit or is_luau) and c.iter or pairs)(c) do
        c:clear()
        seen[key:name()] = value
    end
    same(seen, { ["Stat.Level"] = 2, ["Stat.Health"] = 0.5 })
end)

test("a collection can be its own argument", function()
    local c = new({ ["Stat.Level"] = 2 })
    c:merge(c, "Add")
    c:assign(c)
    same(c:get("Stat.Level"), 4)
    assert(c:contains_all(c) and c:shared(c) == c and c:exclusive(c):is_empty())
    c:remove_all(c)
    same(#c, 0)
end)

test("families", function()
    local c = new({ ["Effects.Debuff.Poison"] = 3, "Effects.Debuff.Slow", "Effects.Buff.Speed" })
    same({ c:count_matching("Effects.Debuff"), c:max_matching("Effects") }, { 2, tag("Effects.Debuff.Poison"), 3 })
    same(c:max_matching("Quest"), nil)
    c:remove("Effects.Debuff")
    same(#c, 3)
    c:remove_matching("Effects.Debuff")
    same(c:tags(), { tag("Effects.Buff.Speed") })
end)

test("changes since a copy are typed", function()
    local c = new({ ["Stat.Health"] = 1.5 })
    local before = c:clone()
    c:clear()
    same(c:changes_since(before), { { tag = tag("Stat.Health"), old = 1.5, new = 0 } })
end)

test("a tag that is not registered is kept", function()
    local ghost = gptags.unchecked_tag("Mod.Ghost")
    local c = new({ ghost, "Quest" })
    same(c:unregistered(), { ghost })
    same(c:to_table(), { [ghost] = 1, Quest = 1 })
end)
