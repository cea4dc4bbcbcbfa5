#!/bin/bash
# bare-desktop.sh FOLDER [COMMAND...]: the baseline. It starts the same programs as a private desktop, with no sandbox. Then, for
# each line of input, it starts COMMAND, by default Mousepad on FOLDER/note.txt, and prints its pid once the window has the
# focus. Ends with its input.
export HOME=$1 XDG_RUNTIME_DIR=$1 LANG=C.UTF-8 DBUS_SESSION_BUS_ADDRESS=unix:path=$1/bus
trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT
mkfifo "$1/ready"
exec 3<>"$1/ready"

Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp -noreset -extension GLX 2>/dev/null &
read -r number <&3
export DISPLAY=:$number
dbus-daemon --session --address="$DBUS_SESSION_BUS_ADDRESS" --print-address >&3 2>/dev/null &
openbox --sm-disable --startup "echo ready" >&3 2>/dev/null &
awaited=2
while ((awaited > 0)) && read -r line <&3; do [[ $line != ready && $line != unix:* ]] || awaited=$((awaited - 1)); done
xprop -root -spy _NET_ACTIVE_WINDOW >&3 2>/dev/null &

command=("${@:2}")
((${#command[@]})) || command=(mousepad "$1/note.txt")
while read -r _; do
  "${command[@]}" >/dev/null 2>/dev/null &
  application=$! line=
  while [[ $line != *0x[1-9a-f]* ]]; do read -r -t 60 line <&3 || exit; done
  echo "$application"
  read -r _ || break
  kill -KILL "$application"
  wait "$application" 2>/dev/null
  while read -r -t 0.3 _ <&3; do :; done
  rm -rf "$1/.config/dconf"
  echo '"gone"'
done
