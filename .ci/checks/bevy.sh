#!/usr/bin/env bash
# Runs the headless Bevy example and compares what it prints.
set -euo pipefail
source .ci/programs.sh

printed=$(timeout 60 "$programs/examples/swamp")

diff -u - <(echo "$printed") <<'EXPECTED'
Knight falls ill: {Effects.Debuff.Poison: 2}
Rogue falls ill: {Effects.Debuff.Leeches: 2}
Witch falls ill: {Effects.Debuff.Poison: 2}
Rogue recovers.
Knight's health falls from 30 to 28.
Witch's health falls from 20 to 18.
Witch's health falls from 18 to 16.
Witch recovers.
Knight's health falls from 28 to 26.
Knight's health falls from 26 to 24.
Knight recovers.
The party leaves the swamp, 2 of them still strong.
EXPECTED
