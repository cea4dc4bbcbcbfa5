#compdef rea
# Completion for rea in zsh. rea itself names the candidates; where it names none, files are offered.
_rea() {
  local -a candidates
  candidates=(${(f)"$(${~words[1]} __complete -- "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
  if (( $#candidates )); then
    candidates=("${(@)${(@)candidates//:/\\:}/$'\t'/:}")
    _describe rea candidates
  else
    compset -P '--[^=]#='
    _files
  fi
}
# The first branch is for a file that compinit loads, the second for one that is sourced.
if [[ $funcstack[1] == _rea ]]; then _rea "$@"; else compdef _rea rea; fi
