# Completion for rea in bash. rea itself names the candidates; where it names none, files are offered.
_rea() {
  local word words=("${COMP_WORDS[@]:1:COMP_CWORD-1}")
  COMPREPLY=()
  while IFS=$'\t' read -r word _; do
    COMPREPLY+=("$word")
  done < <("${1/#\~\//$HOME/}" __complete -- "${words[@]}" "$2" 2>/dev/null)
}
complete -o default -F _rea rea
