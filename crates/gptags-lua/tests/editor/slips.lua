-- The language server must mark each line that ends in a diagnostic's name, and no other.

local hero = gptags.collection({ "Quest.Done", ["Stat.Level"] = 3 })

hero:add("Quest.Dnoe") -- param-type-mismatch
hero:add(12345) -- param-type-mismatch
hero:apply("Stat.Level", "Plus", 1) -- param-type-mismatch
hero:contians("Quest") -- undefined-field
hero:remove() -- missing-parameter
require("gptags").registry.fnid("Quest") -- undefined-field
gptags.tag("Quest"):nmae() -- undefined-field

---@param text string
local function shout(text)
    print(text:upper())
end

shout(hero:get("Stat.Health")) -- param-type-mismatch
shout(hero:get("Stat.Level")) -- param-type-mismatch
local class = hero:get("Player.Class")
class:matches("Classes") -- need-check-nil

---@param name string
return function(name)
    hero:add(name)
    hero:set("Stat.Health", hero:get("Stat.Health") + hero:get(gptags.tag(name)))
    shout("Has " .. gptags.tag("Quest") .. #hero)
end
