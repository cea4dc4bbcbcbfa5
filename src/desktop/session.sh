#!/bin/sh
# session.sh SETTINGS FILE_BLOCKS PROCESSES: after one line of input, starts the bus and the window manager. After another
# it runs SETTINGS/launch, which gets the rest of the input and all of the output. Descriptor 3 carries the session's own
# reports, and brings the names of further programs to run. PROCESSES may be empty.
settings=$1

# A limit that is lower already stays. Bash calls the limit on processes -u, and Dash calls it -p.
# shellcheck disable=SC3045
{
  ulimit -c 0
  ulimit -f "$2"
  [ -z "$3" ] || ulimit -u "$3" || ulimit -p "$3"
} 2>/dev/null
read -r _ || exit

(
  HOME=$XDG_RUNTIME_DIR/openbox XDG_CONFIG_HOME=$settings openbox --sm-disable --startup "echo rea: manager ready"
  echo "rea: service ended"
) </dev/null >&3 2>&3 3>&- &
{
  dbus-daemon --session --nofork --nopidfile --address="$DBUS_SESSION_BUS_ADDRESS" --print-address=4 4>&1 >&2
  echo "rea: service ended" >&2
} </dev/null 2>&3 3>&- | {
  read -r _ || exit
  # Qt looks for the accessibility bus only once, as it starts. A machine without at-spi2-core goes on without one.
  address=$(dbus-send --session --print-reply=literal --dest=org.a11y.Bus /org/a11y/bus org.a11y.Bus.GetAddress)
  echo "rea: bus ready"
  exec dbus-send --bus="${address##* }" --type=method_call --dest=org.a11y.atspi.Registry / org.freedesktop.DBus.Peer.Ping
} >&3 2>&3 3>&- &

# Each runs SETTINGS/NAME. Its errors and its end are reported under that name.
while read -r name; do
  {
    sh "$settings/$name" 2>&1 >/dev/null
    echo "$name ended $?"
  } </dev/null 3>&- | while IFS= read -r line; do printf '%s %s\n' "$name" "$line"; done &
done <&3 >&3 2>&3 &

read -r _ || exit
setsid sh "$settings/launch" 3>&-
echo "rea: program ended $?" >&3

# The program may have been a launcher, whose application lives on.
exec sleep infinity >/dev/null 2>&1
