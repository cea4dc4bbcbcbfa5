# Completion for rea in fish. rea itself names the candidates; where it names none, files are offered.
function __rea_has_candidates
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r '^~/' $HOME/ -- $words[1])
    set -e words[1]
    set -g __rea_candidates ($program __complete -- $words "$typed" 2>/dev/null)
    set -q __rea_candidates[1]
end
complete -c rea -f -n __rea_has_candidates -a '$__rea_candidates'
