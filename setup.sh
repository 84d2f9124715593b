#!/usr/bin/env bash
# Install the web and research skills. No network, prompts or sudo; runs on Bash 3.2.
set -euo pipefail
unset CDPATH

MANIFEST=.installed-by-web-skill
# Agents skip folders that start with a dot, so they never load a half-made or an old copy.
WORK=.web-skill-work
BACKUPS=.web-skill-backups
LOCK_PATIENCE=300 # seconds
AGENTS="piri, pi, claude, codex, gemini, opencode, openclaw or agents"
# Each is a pattern for one name. A test holds them to the table in web_search.py.
PROVIDER="web|tavily|exa|parallel|brave|firecrawl|developer"
SOURCE="sites|github|stackoverflow|hackernews|wikipedia|mdn|arxiv"

usage() {
  cat <<'END'
usage: setup.sh [options]

With no option, install for Piri and pi, where their agent folder exists.

  --agent NAME          piri, pi, claude, codex; or gemini, opencode, openclaw and
                        agents, which share ~/.agents; repeatable
  --dest DIR            a skills folder, such as a project's .claude/skills; repeatable
  --searxng-url URLS    write SEARXNG_URL to the settings file
  --firecrawl-url URL   write FIRECRAWL_API_URL to the settings file
  --search-via VALUE    write WEB_SEARCH_VIA: who is asked in place of SearXNG. web needs
                        no server or key, and sends queries to Tavily, Exa or Parallel
  --search-fallback VALUE
                        write WEB_SEARCH_FALLBACK: who is asked when that gives no answer
  --single-file DIR     write just web_search.py and web_fetch.py, each able to run alone
  --uninstall           remove what setup.sh installed
  --dry-run             say what would change, and change nothing
  --help

Write API keys into the settings file yourself: an argument would show in ps.
exit: 0 done, 64 bad arguments or settings file, 69 no Python 3.9+, 73 cannot write
END
}

fail() {
  printf 'setup.sh: %s\n' "$2" >&2
  exit "$1"
}

must() {
  "$@" || fail 73 "could not write under $target. Free some space or check its permissions, then run this again."
}

repository() {
  local script=${BASH_SOURCE[0]}
  while [ -L "$script" ]; do
    script=$(cd "$(dirname "$script")" && link=$(readlink "$(basename "$script")") && cd "$(dirname "$link")" &&
      printf '%s/%s' "$PWD" "$(basename "$link")")
  done
  cd "$(dirname "$script")" && pwd -P
}

absolute() {
  case $1 in
    /*) printf '%s' "$1" ;;
    \~ | \~/*)
      [ -n "${HOME:-}" ] || fail 64 "HOME is not set, so $1 cannot be found. Set HOME, or name a folder with --dest."
      printf '%s' "$HOME${1#\~}"
      ;;
    *) printf '%s' "$PWD/$1" ;;
  esac
}

# user_folder CHOSEN USUAL: the folder that a variable chose, or else the usual one under HOME.
user_folder() {
  local usual=\~/$2
  absolute "${1:-$usual}"
}

agent_folder() {
  case $1 in
    piri) user_folder "${PIRI_CODING_AGENT_DIR:-}" .piri/agent ;;
    pi) user_folder "${PI_CODING_AGENT_DIR:-}" .pi/agent ;;
    claude) user_folder "${CLAUDE_CONFIG_DIR:-}" .claude ;;
    codex) user_folder "${CODEX_HOME:-}" .codex ;;
    agents | gemini | opencode | openclaw) user_folder "" .agents ;;
    *) fail 64 "--agent must be $AGENTS." ;;
  esac
}

add_destination() {
  local known
  for known in ${destinations[@]+"${destinations[@]}"}; do
    [ "$known" != "$1" ] || return 0
  done
  destinations+=("$1")
}

# A checksum for each file. Python's bytecode comes from use, not from an edit.
fingerprint() {
  (cd "$1" && find . -name __pycache__ -prune -o -name .DS_Store -o -path "./$MANIFEST" -o -type f -exec cksum {} + -o ! -type d -print) |
    LC_ALL=C sort
}

state_of() {
  if [ ! -e "$1" ] && [ ! -L "$1" ]; then
    echo absent
  elif [ "$1" -ef "$2" ]; then
    echo linked
  elif [ -L "$1" ] || [ ! -f "$1/$MANIFEST" ]; then
    echo foreign
  elif [ "$(fingerprint "$1")" != "$(cat "$1/$MANIFEST")" ]; then
    echo edited
  elif [ "$(fingerprint "$2")" != "$(cat "$1/$MANIFEST")" ]; then
    echo outdated
  else
    echo current
  fi
}

# Say what is being done. False in a dry run, where it is not to be done.
announce() {
  changed=true
  if $dry_run; then
    printf 'would %s\n' "$1"
    return 1
  fi
}

back_up() {
  local folder backup
  folder=$(cd "$3" && pwd -P)/$BACKUPS
  announce "move $1 ($2) to $folder" || return 0
  must mkdir -p "$folder"
  backup=$(must mktemp -d "$folder/$(date +%Y%m%d-%H%M%S).XXXXXX")
  must mv "$1" "$backup/"
  printf 'moved %s (%s) to %s\n' "$1" "$2" "$backup/$(basename "$1")"
}

# Runs take turns in a folder. The lock is held through descriptor 9, so a killed run leaves none.
lock_folder() {
  if $dry_run; then return; fi
  if [ "$action" = uninstall_skill ]; then
    if [ ! -d "$target" ] || ! has_python; then return 0; fi
  fi
  must mkdir -p "$target"
  must test -r "$target"
  exec 9<"$target"
  python3 -I -c "$LOCKER" "$LOCK_PATIENCE" ||
    fail 73 "another setup.sh is still at work in $target. Run this again once it has ended."
}

LOCKER='
import contextlib, fcntl, signal, sys
signal.signal(signal.SIGALRM, lambda *_: sys.exit(1))
signal.alarm(int(sys.argv[1]))
with contextlib.suppress(OSError):  # a file system without locks must not bar a lone run
    fcntl.flock(9, fcntl.LOCK_EX)
'

# A work folder holds only copies of our own files, so what a killed run left can simply go.
clear_leftovers() {
  local leftover
  for leftover in "$target/$WORK".*; do
    if [ -d "$leftover" ] && ! $dry_run; then must rm -rf "$leftover"; fi
  done
}

stage() {
  must mkdir -p "$work/new" "$work/old"
  must cp -R "$root/skills/$1" "$work/new/"
  must chmod -R u+w "$work/new"
  must find "$work/new" -name __pycache__ -prune -exec rm -rf {} +
  must fingerprint "$work/new/$1" >"$work/manifest"
  must mv "$work/manifest" "$work/new/$1/$MANIFEST"
  # An agent's sandbox may not let Python write its bytecode, and compiling at each run is slow.
  [ "$1" != web ] || python3 -I -m compileall -qq -d "$target/web/fetchlib" "$work/new/web/fetchlib" || true
}

install_skill() {
  local place=$target/$1 state
  state=$(state_of "$place" "$root/skills/$1")
  case $state in
    current) printf 'up to date: %s\n' "$place" && return ;;
    linked) printf 'left %s, which is this clone\n' "$place" && return ;;
  esac
  $dry_run || stage "$1"
  case $state in
    foreign) back_up "$place" "not installed by setup.sh" "$target/.." ;;
    edited) back_up "$place" "edited since it was installed" "$target/.." ;;
  esac
  announce "install $place" || return 0
  [ "$state" != outdated ] || must mv "$place" "$work/old/"
  must mv "$work/new/$1" "$target/"
  printf '%s %s\n' "$([ "$state" = outdated ] && echo upgraded || echo installed)" "$place"
}

uninstall_skill() {
  local place=$target/$1
  case $(state_of "$place" "$root/skills/$1") in
    absent) ;;
    foreign | linked) printf 'left %s, which setup.sh did not install\n' "$place" ;;
    edited) back_up "$place" "edited since it was installed" "$target/.." ;;
    *)
      announce "remove $place" || return 0
      must mkdir -p "$work"
      must mv "$place" "$work/"
      printf 'removed %s\n' "$place"
      ;;
  esac
}

# Unpacked and dated 1980, so that the same source always gives the same bytes.
pack_fetch() {
  python3 -I - "$root/skills/web" <<'END'
import io, pathlib, sys, zipfile
skill, packed = pathlib.Path(sys.argv[1]), io.BytesIO()
with zipfile.ZipFile(packed, "w") as archive:
    archive.writestr(zipfile.ZipInfo("__main__.py"), (skill / "web_fetch.py").read_bytes())
    for path in sorted(skill.glob("fetchlib/**/*.py")):
        archive.writestr(zipfile.ZipInfo(path.relative_to(skill).as_posix()), path.read_bytes())
sys.stdout.buffer.write(packed.getvalue())
END
}

single_body() {
  if [ "$1" = web_fetch.py ]; then pack_fetch; else tail -n +2 "$root/skills/web/$1"; fi
}

# The two lines above the body on standard input. Its checksum shows later whether it was edited.
single_head() {
  printf '#!/usr/bin/env python3\n# Written by setup.sh of web-skill. Checksum of the rest: %s\n' "$(cksum)"
}

single_file() {
  single_body "$1" | single_head && single_body "$1"
}

is_as_written() {
  [ -f "$1" ] && [ ! -L "$1" ] && [ "$(head -n 2 "$1" | cksum)" = "$(tail -n +3 "$1" | single_head | cksum)" ]
}

install_single_file() {
  local place=$target/$1
  if [ "$place" -ef "$root/skills/web/$1" ]; then
    printf 'left %s, which is this clone\n' "$place"
    return
  fi
  if [ -f "$place" ] && [ "$(single_file "$1" | cksum)" = "$(cksum <"$place")" ]; then
    printf 'up to date: %s\n' "$place"
    return
  fi
  if [ -e "$place" ] || [ -L "$place" ]; then
    is_as_written "$place" || back_up "$place" "edited, or not written by this setup.sh" "$target"
  fi
  announce "write $place" || return 0
  must mkdir -p "$work"
  must single_file "$1" >"$work/$1"
  must chmod +x "$work/$1"
  must mv "$work/$1" "$place"
  printf 'wrote %s\n' "$place"
}

# Run an action on each name in one folder.
in_folder() {
  local action=$1 name
  target=$2 work=$2/$WORK.$$
  shift 2
  lock_folder
  clear_leftovers
  for name in "$@"; do "$action" "$name"; done
  clear_leftovers
  exec 9<&-
}

# The values travel in the environment, since a URL may hold a password.
write_settings() {
  local settings outcome
  settings=$(user_folder "${XDG_CONFIG_HOME:-}" .config)/web-skill/env
  outcome=$(NEW_SEARXNG_URL=$searxng_url NEW_FIRECRAWL_API_URL=$firecrawl_url NEW_WEB_SEARCH_VIA=$search_via \
    NEW_WEB_SEARCH_FALLBACK=$search_fallback python3 -I -c "$SETTINGS_EDITOR" "$settings" "$dry_run")
  [ "$outcome" = changed ] || { printf 'up to date: %s\n' "$settings" && return; }
  if announce "write $settings"; then printf 'wrote %s\n' "$settings"; fi
}

SETTINGS_EDITOR='
import contextlib, fcntl, os, pathlib, re, shlex, sys
path, dry_run = pathlib.Path(os.path.realpath(sys.argv[1])), sys.argv[2] == "true"
temporary = path.with_name(".env.new")
try:
    if not dry_run:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with contextlib.suppress(OSError):
            fcntl.flock(os.open(path.parent, os.O_RDONLY), fcntl.LOCK_EX)
    old = new = path.read_bytes().decode() if path.exists() else ""
    line_end = "\r\n" if "\r\n" in old else "\n"
    for name in ("SEARXNG_URL", "FIRECRAWL_API_URL", "WEB_SEARCH_VIA", "WEB_SEARCH_FALLBACK"):
        if value := os.environ["NEW_" + name]:
            entry = f"{name}={shlex.quote(value)}"
            pattern = rf"(?m)((?:^\ufeff?|\r)[^\S\r\n]*(?:export[ \t]+)?){name}[^\S\r\n]*=[^\r\n]*?([ \t]+#[^\r\n]*)?(?=\r|$)"
            new, found = re.subn(pattern, lambda match: match[1] + entry + (match[2] or ""), new)
            if not found:
                new += line_end * (new[-1:] not in ("", "\n", "\ufeff")) + entry + line_end
    if new != old or path.stat().st_mode & 0o777 != 0o600:
        print("changed")
        if not dry_run:
            temporary.unlink(missing_ok=True)
            temporary.touch(0o600)
            temporary.write_bytes(new.encode())
            temporary.replace(path)
except UnicodeError:
    print(f"setup.sh: {path} is not UTF-8. Save it as UTF-8 and run this again.", file=sys.stderr)
    sys.exit(64)
except OSError as error:
    print(f"setup.sh: cannot write {path}: {error.strerror}. Check its folder and run this again.", file=sys.stderr)
    sys.exit(73)
'

check_urls() {
  local one="https?://[^[:space:][:cntrl:]'\",/][^[:space:][:cntrl:]'\",]*"
  [ "$1" = --firecrawl-url ] || one="$one( *, *$one)*"
  [[ $2 =~ ^$one$ ]] || fail 64 "$1 needs an http(s) URL, such as http://127.0.0.1:8888"
}

check_via() {
  local valid="^(searxng|($PROVIDER)(, *($PROVIDER))*|($SOURCE)(, *($SOURCE))*)$"
  [[ $2 =~ $valid ]] || fail 64 "$1 must be searxng; any of ${PROVIDER//|/,}; or any of ${SOURCE//|/,}."
}

has_settings() {
  [ -n "$searxng_url$firecrawl_url$search_via$search_fallback" ]
}

parse_arguments() {
  local flag value folder
  while [ $# -gt 0 ]; do
    flag=${1%%=*}
    case $flag in
      --agent | --dest | --searxng-url | --firecrawl-url | --search-via | --search-fallback | --single-file)
        if [ "$flag" = "$1" ]; then
          value=${2:-}
          [ $# -eq 1 ] || shift
        else
          value=${1#*=}
        fi
        case $value in '' | --*) fail 64 "$flag needs a value. See --help." ;; esac
        ;;
    esac
    case $flag in
      --agent)
        folder=$(agent_folder "$value")
        add_destination "$folder/skills"
        ;;
      --dest)
        folder=$(absolute "$value")
        add_destination "$folder"
        ;;
      --searxng-url) check_urls "$flag" "$value" && searxng_url=$value ;;
      --firecrawl-url) check_urls "$flag" "$value" && firecrawl_url=$value ;;
      --search-via) check_via "$flag" "$value" && search_via=$value ;;
      --search-fallback) check_via "$flag" "$value" && search_fallback=$value ;;
      --single-file) single_folder=$(absolute "$value") ;;
      --uninstall) action=uninstall_skill ;;
      --dry-run) dry_run=true ;;
      --help | -h) usage && exit ;;
      -*) fail 64 "unknown option $flag. See --help." ;;
      *) fail 64 "every argument needs an option before it. See --help." ;;
    esac
    shift
  done
  if [ "$action" = uninstall_skill ] && { has_settings || [ -n "$single_folder" ]; }; then
    fail 64 "--uninstall goes only with --agent, --dest and --dry-run."
  fi
  [ ! "$single_folder" -ef "$root/skills/web" ] || fail 64 "--single-file would overwrite the source. Choose another folder."
}

choose_default_agents() {
  local piri pi folder
  piri=$(agent_folder piri)
  pi=$(agent_folder pi)
  for folder in "$piri" "$pi"; do
    if [ -d "$folder" ]; then add_destination "$folder/skills"; fi
  done
  [ ${#destinations[@]} -gt 0 ] ||
    printf 'No Piri or pi here: neither %s nor %s exists. For another agent, use --agent or --dest.\n' "$piri" "$pi"
}

has_python() {
  python3 -I -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null
}

main() {
  local folder example=""
  root=$(repository)
  destinations=() action=install_skill dry_run=false changed=false single_folder=""
  searxng_url="" firecrawl_url="" search_via="" search_fallback=""
  parse_arguments "$@"
  [ "$action" = uninstall_skill ] || has_python ||
    fail 69 "the skills need Python 3.9 or newer as python3 on PATH. Install it and run this again."
  [ ${#destinations[@]} -gt 0 ] || [ -n "$single_folder" ] || choose_default_agents
  if has_settings; then write_settings; fi
  for folder in ${destinations[@]+"${destinations[@]}"}; do
    in_folder "$action" "$folder" web research
    example=$folder/web
  done
  if [ -n "$single_folder" ]; then
    in_folder install_single_file "$single_folder" web_search.py web_fetch.py
    example=$single_folder
  fi
  if ! $changed; then
    echo "Nothing changed."
  elif [ "$action" = install_skill ] && [ -n "$example" ] && ! $dry_run; then
    printf 'Try: python3 %q --check\n' "$example/web_search.py"
    [ -n "$searxng_url$search_via$search_fallback" ] ||
      printf 'With no SearXNG: python3 %q --via web lighthouse\n' "$example/web_search.py"
  fi
}

main "$@"
