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

# Waits until the view has a pixel of this red, green and blue.
expect_colour() {
    local deadline=$((SECONDS + 30))
    until screen | pamcut -left 262 | ppmhist -noheader | grep -E "^ *$1 +$2 +$3\b" >/dev/null; do
        ((SECONDS < deadline)) || fail "nothing has the colour $*"
    done
}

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
    press $a && expect '^Streamed [1-9]'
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
    enter 135 416 100 # The pace.
    click $a && expect '^Added agent 1'
    xdotool keydown shift && click $c && expect '^Agents arrived: 1 of 1'
    xdotool keyup shift
    look "$name-agents"

    enter 76 254 0.7
    click 24 296 && expect '^Baked .* (Tiles: [0-9]+\. Polygons: [0-9]+)'
    local baked=${BASH_REMATCH[1]}
    [[ $baked != "$opened" ]] || fail 'a wider agent got the same mesh'
    enter 48 38 "$work/$name.nav" && expect '^Saved'
    open "$work/$name.nav" && expect "^Opened .* $baked"
    expect_colour 217 167 255
}

expect '^Opened town'
# With no window manager, nothing else gives the window the keyboard.
xdotool search --sync --name navtile-view windowfocus

# Cut down to the ground, the hall's upper floors no longer catch the mouse.
click 1065 360 && expect '^Path of length 0\.0'
xdotool mousemove 620 570 && expect '^Path of length ([1-9][0-9]*)'
upstairs=${BASH_REMATCH[1]}
xdotool key Escape && expect '^Cleared'
enter 135 106 1
click 1065 360 && expect '^Path of length 0\.0'
xdotool mousemove 620 570 && expect '^Path of length ([1-9][0-9]*)'
((BASH_REMATCH[1] < upstairs)) || fail 'the cut did not uncover the ground floor'
look cut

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
open "$work/plan.geojson" && expect "^Opened .* $baked"

click 198 17
timeout 30 tail --pid $pid -f /dev/null || fail 'the viewer did not quit'
wait $pid
