#!/usr/bin/env bash
# Drives the viewer through each tool with real clicks, and checks its status line, its pixels and
# its files. Usage: xvfb-run -a -s '-screen 0 1280x800x24' drive.sh VIEWER DATA [SCREENSHOTS]
set -euo pipefail
viewer=$1 data=$2 screenshots=${3:-}
work=$(mktemp -d)
touch "$work/log"
seen=0

env -u WAYLAND_DISPLAY "$viewer" --verbose >"$work/log" &
pid=$!
trap 'kill $pid 2>/dev/null || true; rm -r "$work"' EXIT

fail() {
    tail -n 8 "$work/log"
    look failure
    echo "error: $*" >&2
    exit 1
}

# Waits for a new status line that matches, and leaves its groups in BASH_REMATCH.
expect() {
    local lines deadline=$((SECONDS + 30))
    while ((SECONDS < deadline)); do
        mapfile -t lines <"$work/log"
        while ((seen < ${#lines[@]})); do
            [[ ${lines[seen++]} =~ $1 ]] && echo "${lines[seen - 1]}" && return
        done
        sleep 0.05
    done
    fail "the viewer never said: $1"
}

screen() { xwd -root -silent | xwdtopnm -quiet | pamdepth -quiet 255; }
look() { [[ -z $screenshots ]] || { sleep 1 && screen | pnmtopng -quiet >"$screenshots/$1.png"; }; }
click() { xdotool mousemove "$1" "$2" sleep 0.1 click 1; }
press() { xdotool mousemove "$1" "$2" sleep 0.1 mousedown 1; }

eventually() {
    local deadline=$((SECONDS + 30))
    until "$@"; do
        ((SECONDS < deadline)) || fail "it never held that: $*"
    done
}

# Whether the view has a pixel of this red, green and blue, in a rectangle if one follows.
shows() {
    screen | pamcut -left "${4:-262}" -top "${5:-0}" -width "${6:-1018}" -height "${7:-800}" |
        ppmhist -noheader | grep -E "^ *$1 +$2 +$3\b" >/dev/null
}
lacks() { ! shows "$@"; }
expect_colour() { eventually shows "$@"; }

# Clicks a dialog's button, once it is there.
answer() { expect_colour 60 60 60 $(($1 - 8)) $(($2 - 8)) 16 16 && click "$1" "$2"; }

tool() {
    local -A place=([Path]='24 343' [Obstacles]='86 343' [Tiles]='142 343' [Stream]='198 343'
        [Links]='24 364' [Agents]='80 364' [Floors]='146 364')
    click ${place[$1]}
    expect "^$1 tool"
}

# Clicks what asks for text, and answers it.
enter() {
    click "$1" "$2"
    expect '^Type'
    xdotool key ctrl+a type --delay 1 "$3"
    xdotool key Return
}
adjust() { enter "$@"; expect '^Entered'; }
open() { enter 32 17 "$1"; }

# Takes two places on one island, and a third to drag an obstacle to.
use_each_tool() {
    local name=$1 a=$2 b=$3 c=$4
    tool Path
    click $a && expect '^Path of length 0\.0'
    xdotool mousemove $b && expect '^Path of length ([1-9][0-9]*)'
    local length=${BASH_REMATCH[1]}
    click $b

    tool Obstacles
    press $b && expect '^Placed an obstacle in [0-9]+ µs'
    xdotool mousemove $c && expect '^Moved .* rebuilt: ([0-9]+)\. Tiles drawn: ([0-9]+)'
    ((BASH_REMATCH[1] >= BASH_REMATCH[2])) || fail 'a drag drew tiles that it did not rebuild'
    xdotool mouseup 1 key e && expect '^Turned'
    look "$name-obstacle"
    xdotool key Delete && expect '^Deleted'

    tool Tiles
    click $b && expect '^Unloaded tile'
    tool Path
    xdotool key Escape && expect '^Cleared'
    click $b && expect '^No path in the loaded tiles'
    xdotool key Escape && expect '^Cleared'
    tool Tiles
    click $b && expect '^Loaded tile'

    tool Stream
    press $a && expect '^Streamed ([1-9][0-9]*) in'
    # The first tile can come alone, and the move must have more than that to leave behind.
    ((BASH_REMATCH[1] > 1)) || expect '^Streamed [1-9]'
    sleep 0.5
    xdotool mousemove $b && expect '^Streamed [0-9]+ in and [1-9][0-9]* out'
    xdotool mouseup 1
    look "$name-stream"
    click 48 435 && expect '^Loaded all tiles'

    tool Links
    click $a && expect '^Click the other end'
    click $b && expect '^Added a link'
    expect_colour 217 167 255
    tool Path
    click $a && expect '^Path of length 0\.0'
    click $b && expect '^Path of length ([1-9][0-9]*)'
    ((BASH_REMATCH[1] < length)) || fail 'the path did not take the link'

    tool Agents
    adjust 135 416 100 # The pace.
    click $a && expect '^Added agent 1'
    xdotool keydown shift && click $c && expect '^Agents arrived: 1 of 1'
    xdotool keyup shift
    look "$name-agents"

    adjust 76 254 0.7
    click 24 296 && expect '^Baked .* (Tiles: [0-9]+\. Polygons: [0-9]+)'
    local baked=${BASH_REMATCH[1]}
    [[ $baked != "$opened" ]] || fail 'a wider agent got the same mesh'
    enter 48 38 "$work/$name.nav" && expect '^Saved'
    open "$work/$name.nav" && expect "^Opened .* $baked"
    expect_colour 217 167 255
}

# Saves the open world with a solid box and mud at two places, and removes them and the link that
# ends at a third after opening it again.
remove_saved_edits() {
    local name=$1 solid=$2 mud=$3 link=$4 place
    enter 48 38 "$work/plain.nav" && expect '^Saved'
    [[ ! -e $work/plain.nav.edits ]] || fail 'a world with no obstacles got a save'
    tool Obstacles
    click $solid && expect '^Placed an obstacle'
    click 67 416 && expect '^Mud'
    click $mud && expect '^Placed an obstacle'
    enter 48 38 "$work/$name.nav" && expect '^Saved'
    cmp "$work/$name.nav" "$work/plain.nav" || fail 'the obstacles were carved into the world'

    open "$work/$name.nav" && expect '^Opened .* (Tiles: [0-9]+\. Polygons: [0-9]+)'
    local carved=${BASH_REMATCH[1]}
    look "$name-reopened"
    tool Obstacles
    for place in "$solid" "$mud"; do
        click $place && expect '^Selected an obstacle'
        xdotool key Delete && expect '^Deleted .* rebuilt: [1-9]'
    done
    tool Links
    xdotool mousemove $link sleep 0.1 key Delete && expect '^Removed a link'
    click 48 38 && expect '^Type'
    answer 425 291 && expect '^Saved' # Replace.
    open "$work/plain.nav" && expect '^Opened .* (Tiles: [0-9]+\. Polygons: [0-9]+)'
    local plain=${BASH_REMATCH[1]}
    [[ $plain != "$carved" ]] || fail 'the world opened without its obstacles'
    open "$work/$name.nav" && expect "^Opened .* $plain"
    eventually lacks 217 167 255
}

expect '^Opened town'
# With no window manager, nothing else gives the window the keyboard.
xdotool search --sync --name navtile-view windowfocus

# Cut down to the ground, the hall's upper floors no longer catch the mouse.
click 1065 360 && expect '^Path of length 0\.0'
xdotool mousemove 620 570 && expect '^Path of length ([1-9][0-9]*)'
upstairs=${BASH_REMATCH[1]}
xdotool key Escape && expect '^Cleared'
adjust 135 106 1
click 1065 360 && expect '^Path of length 0\.0'
xdotool mousemove 620 570 && expect '^Path of length ([1-9][0-9]*)'
((BASH_REMATCH[1] < upstairs)) || fail 'the cut did not uncover the ground floor'
look cut

# A pan carries the goal's orange dot with the mouse. A zoom leaves it there, while the start's green
# dot moves out of sight.
xdotool key Escape && expect '^Cleared'
click 1100 450 && expect '^Path of length 0\.0'
click 420 430 && expect '^Path of length [1-9]'
xdotool mousedown 2 mousemove 520 430
expect_colour 255 159 28 505 420 30 20
expect_colour 6 214 160
xdotool mouseup 2 click --repeat 4 4
eventually lacks 6 214 160
expect_colour 255 159 28 480 410 80 40
click 104 85 # Fit.
expect_colour 255 159 28 410 420 20 20

tool Obstacles
click 67 416 && expect '^Mud'
click 600 560 && expect '^Placed an obstacle'
mud=(107 79 29)
expect_colour "${mud[@]}"
look mud
click 15 190 && expect '^Areas off'
eventually lacks "${mud[@]}"

tool Agents
click 420 430 && expect '^Added agent 1'
xdotool keydown shift && click 1185 630 && expect 'With no way there: 1'
xdotool keyup shift

# A group crosses the river, and packs round its goal.
click 48 456 # Remove all.
click 15 437 && expect '^Groups on'
adjust 135 416 5 # The pace.
click 420 430 && expect '^Added a group\. Agents: 25'
xdotool keydown shift && click 1100 450 && expect '^Agents arrived: 25 of 25'
xdotool keyup shift
look crowd

tool Links
click 420 430 && expect '^Click the other end'
click 1185 630 && expect '^Added a link'
xdotool key Delete && expect '^Removed a link'
eventually lacks 217 167 255

click 86 17 && expect '^There is unsaved work'
answer 623 424 && expect '^Opened town' # Discard.

echo 'f 1 2 3' >"$work/bad.obj"
open "$work/bad.obj" && expect '^Error: cannot open .*bad\.obj'
expect_colour 122 31 46
look bad-file

open "$data/levels/dungeon.obj" && expect '^Opened .* (Tiles: [0-9]+\. Polygons: [0-9]+)'
opened=${BASH_REMATCH[1]}
use_each_tool dungeon '950 675' '665 505' '790 652'
click 15 169 && expect_colour 255 209 102 # Portals.
click 15 148 && expect_colour 111 224 200 # Triangulation.
click 69 85 # Plan.
look layers
click 15 169 && expect '^Portals off'
click 15 148 && expect '^Triangulation off'

open "$data/grid/Aurora.map" && expect '^Opened .* (Tiles: [0-9]+\. Polygons: [0-9]+)'
opened=${BASH_REMATCH[1]}
use_each_tool aurora '570 180' '990 370' '955 355'
remove_saved_edits edited '955 355' '570 180' '990 370'

# Two decks over a floor, 1.5 apart, have ledges to drop from and a gap to jump.
{
    echo 'v 0 0 0;v 0 0 20;v 20 0 20;v 20 0 0;f -4 -3 -2 -1'
    for x in '3 9' '10.5 17'; do
        echo "v ${x% *} 2.5 7;v ${x% *} 2.5 13;v ${x#* } 2.5 13;v ${x#* } 2.5 7;f -4 -3 -2 -1"
    done
} | tr ';' '\n' >"$work/decks.obj"
open "$work/decks.obj" && expect '^Opened .* Islands: 3\. Tiles drawn'
adjust 102 296 3 # Drop.
click 24 296 && expect '^Baked .* (Generated links: [0-9]+)\.'
generated=${BASH_REMATCH[1]}
drop=(255 95 210) jump=(182 255 60)
expect_colour "${drop[@]}"
look drops
enter 48 38 "$work/decks.nav" && expect '^Saved'
adjust 102 296 0
adjust 188 296 2 # Jump.
click 24 296 && expect '^Baked .* Generated links'
eventually lacks "${drop[@]}"
expect_colour "${jump[@]}"
look jumps
enter 48 38 "$work/jumps.nav" && expect '^Saved'
open "$work/decks.nav" && expect "^Opened .* $generated\."
expect_colour "${drop[@]}"

# A world of two sizes opens, and a save does not cost it the second.
two_sizes=$(dirname "$0")/../../tests/format-version-2/sizes.nav
cp "$two_sizes" "$work/sizes.nav"
open "$work/sizes.nav" && expect '^Opened .*sizes\.nav'
look sizes
click 48 38 && expect '^Type'
xdotool key ctrl+a type --delay 1 "$work/sizes.nav"
answer 425 291 && expect '^Error: .*sizes\.nav: it holds 2 sizes' # Replace.
xdotool key Escape && expect '^Entered'
cmp "$two_sizes" "$work/sizes.nav" || fail 'a save changed a world of two sizes'
enter 48 38 "$work/first-size.nav" && expect '^Saved'

# Types over a field of the open dialog.
fill() { click "$1" "$2" && sleep 0.3 && xdotool key ctrl+a type --delay 1 "$3"; }

pgmramp -maxval 65535 -ellipse 41 41 | pnmtopng -quiet >"$work/hill.png"
click 32 17 && expect '^Type'
xdotool key ctrl+a type --delay 1 "$work/hill.png"
fill 820 291 6 # The height of white.
look heightmap-options
xdotool key Return && expect '^Opened .*hill\.png.* Islands: 1\.'
look heightmap

open "$data/tilemaps/map.tmx" && expect '^Opened .*map\.tmx'
look tiled

# A map whose walls must be named brings the dialog back.
open "$data/tilemaps/Typical_TopDown_example.ldtk" && expect '^Error: .*"Collisions"'
expect '^Type'
fill 750 291 Collisions
look ldtk-options
xdotool key Return && expect '^Opened .*ldtk\. (Tiles: [0-9]+\. Polygons: [0-9]+)'
opened=${BASH_REMATCH[1]}
look ldtk
click 24 296 && expect "^Baked .* $opened\."
enter 48 38 "$work/ldtk.nav" && expect '^Saved'

echo '{"type":"Feature","properties":{"area":7},"geometry":{"type":"Polygon",
    "coordinates":[[[0,0],[300,0],[0,300],[0,0]]]}}' >"$work/road.geojson"
open "$work/road.geojson" && expect '^Opened .*road\.geojson'
enter 135 38 "$work/copy.geojson" && expect '^Saved'
grep -q '"area":7' "$work/copy.geojson" || fail 'the floor lost its area'

click 143 17 && expect '^Opened plan'
tool Floors
click 76 444 && expect '^Hole'
corners=0
for corner in '600 300' '800 300' '700 450'; do
    click $corner && expect "^Corners so far: $((++corners))"
done
click 600 300 && expect '^Baked'
press 700 450 && expect '^Drag the corner'
xdotool mousemove 720 550 mouseup 1 && expect '^Baked .* (Tiles: [0-9]+\. Polygons: [0-9]+)'
baked=${BASH_REMATCH[1]}
look floors
click 198 17 && expect '^There is unsaved work'
look unsaved
xdotool key Escape && expect '^Cancelled'
enter 135 38 "$work/plan.geojson" && expect '^Saved'
grep -q '"obstacle":true' "$work/plan.geojson" || fail 'the hole was not saved'
echo '{"type":"Feature","properties":{"name":"hall"}}' >"$work/plan.geojson"
click 135 38 && expect '^Type'
answer 425 291 && expect '^Error: .* "name" would be lost' # Replace.
xdotool key Escape && expect '^Entered'
echo stale >"$work/plan.geojson"
click 135 38 && expect '^Type'
answer 425 291 && expect '^Saved' # Replace.
open "$work/plan.geojson" && expect "^Opened .* $baked"

tool Floors
xdotool mousemove 720 550 sleep 0.1 key Delete
expect '^Baked .* (Tiles: [0-9]+\. Polygons: [0-9]+)'
[[ ${BASH_REMATCH[1]} != "$baked" ]] || fail 'the hole outlived its third corner'

click 198 17 && expect '^There is unsaved work'
answer 623 424 # Discard.
timeout 30 tail --pid $pid -f /dev/null || fail 'the viewer did not quit'
wait $pid
