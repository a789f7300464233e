-- The herbalist needs blood that has beaten an adder's venom.

---@type fun(line: string)
local say = ...

local worthy = gptags.query("Stat.Level >= 3 and Player.Class is Classes.Melee")
local reward = gptags.operation("World.Reputation += 5 if Quest.Started and not Quest.Done")

local survived = false

---Follows the hero until the poison has come and gone.
---@param hero gptags.Collection
local function watch(hero)
    local wounds = hero:subscribe_exact("Stat.Health", function(tag, old, new)
        say(("%s falls from %.1f to %.1f."):format(tag:leaf_name(), old, new))
    end)
    local venom
    venom = hero:subscribe_presence("Effects.Debuff.Poison", function(present)
        if present then
            say("The venom takes hold.")
            hero:add("Effects.Debuff.Slow")
        else
            say("The fever breaks.")
            survived = true
            hero:remove("Effects.Debuff.Slow")
            hero:unsubscribe(wounds)
            hero:unsubscribe(venom)
        end
    end)
end

local quest = {}

---@param hero gptags.Collection
---@param world gptags.Collection lent for this call
function quest.talk(hero, world)
    if world:contains("Quest.Done") then
        say("Herbalist: The village owes you.")
    elseif not world:contains("Quest.Started") then
        if not worthy:matches(hero) then
            say("Herbalist: You would not live through it.\n" .. worthy:explain(hero))
            return
        end
        say("Herbalist: Let an adder bite you, " .. hero:get("Player.Class"):leaf_name() .. ", and come back alive.")
        world:add("Quest.Started")
        watch(hero)
    elseif survived and reward:apply(world) then
        say("Herbalist: That is the cure. Take this charm.")
        hero:apply("Effects.Buff.Shield", "Add", 2)
        world:remove("Quest.Started")
        world:add("Quest.Done")
    else
        say(("Herbalist: Not yet. I count %d ailments."):format(hero:count_matching("Effects.Debuff")))
    end
end

---@param world gptags.Collection lent for this call, read-only
---@return string
function quest.journal(world)
    local stage = world:matching("Quest"):tags()[1]
    return stage and "The Adder's Bite: " .. stage or "No quests."
end

return quest
