import { FORMAT, PLACES } from './manifest.ts';

export interface Platform {
  readonly os: string;
  readonly arch: string;
}

/** A SHA-256 in hex, and a newline. */
export const TRAILER_BYTES = 65;
export const LAUNCHER_BYTES = 4096;

const UNAME: Readonly<Record<string, string>> = {
  'linux-amd64': 'Linux x86_64',
  'linux-arm64': 'Linux aarch64',
  'darwin-amd64': 'Darwin x86_64',
  'darwin-arm64': 'Darwin arm64',
};

/**
 * The script at a bundle's start. It checks the file, unpacks its runtime unless a whole copy is there, and starts
 * that. It is one block, so that a shell runs no part of one that is cut off.
 *
 * A copy's seal has the stamps of all its files and folders. A damaged copy is never mended here, since a run may be
 * using it: a new one takes its link. Node imports nothing from a path with a backslash, and PATH cannot have one with
 * a colon, so such a cache is passed over.
 */
export function launcherFor(
  { os, arch }: Platform,
  runtime: { size: number; sha256: string },
  imageBytes: number,
): Buffer {
  const size = LAUNCHER_BYTES + runtime.size + imageBytes + TRAILER_BYTES;
  // Any write changes a file's ctime, so one that has the same stamp need not be hashed again.
  const [hash, stamp] =
    os === 'darwin'
      ? ['shasum -a 256', "stat -L -f '%d %i %z %Fm %Fc'"]
      : ['sha256sum', "stat -L -c '%d %i %s %y %z'"];
  const script = `#!/bin/sh
# Slipway bundle, format ${FORMAT}. Run it with --help.
{
fail() { printf '%s: %s\\n' "$0" "$1" >&2; exit 3; }
[ -f "$0" ] && [ "$(head -c 9 <"$0")" = '#!/bin/sh' ] || fail 'save the bundle as a file, and run that.'
[ "$(uname -sm)" = '${UNAME[`${os}-${arch}`]}' ] || fail "it is for ${os}-${arch}, and this machine is $(uname -sm)."
[ $(wc -c <"$0") -eq ${size} ] || fail 'the file is cut off or altered: it should have ${size} bytes. Get it again.'

mask=$(umask)
umask 077
cache=\${SLIPWAY_CACHE:-\${XDG_CACHE_HOME:-\${HOME:-/dev/null}/.cache}/slipway}
place() { room=$(CDPATH= cd -P -- "$1/bundles" && pwd) && case $room in *[:\\\\]*) false; esac; }
if ! { mkdir -p -- "$cache/bundles" && [ -w "$cache/bundles" ]; } 2>/dev/null; then moves=1; else moves=; fi
if [ "$moves" ] || ! place "$cache"; then
  case \${TMPDIR:=/tmp} in *[:\\\\]*) cache=/tmp ;; *) cache=$TMPDIR; esac
  cache=$cache/slipway-$(id -u)
  mkdir -m 700 "$cache" 2>/dev/null
  [ -O "$cache" ] && [ ! -L "$cache" ] && mkdir -p "$cache/bundles" && place "$cache" ||
    fail "it cannot unpack in your home or in $cache. Set SLIPWAY_CACHE to a folder of yours."
  [ -z "$moves" ] || export SLIPWAY_CACHE="$cache"
fi
folder=$room/${runtime.sha256.slice(0, 16)}

stamp=$(${stamp} -- "$0")
if [ -z "$stamp" ] || [ "$stamp" != "$(cat "$folder.checked" 2>/dev/null)" ]; then
  sum=$(head -c ${size - TRAILER_BYTES} <"$0" | ${hash}) || fail 'it needs ${hash}.'
  [ "\${sum%% *}" = "$(tail -c ${TRAILER_BYTES} <"$0")" ] || fail 'the file is altered: its digest does not match. Get it again.'
  echo "$stamp" >"$folder.checked"
fi

stamps() (
  export LC_ALL=C TZ=UTC0
  cd "$1" && [ -O . ] && ${stamp} . && while read -r level; do ${stamp} $level || exit; done <${PLACES.levels}
)
whole() { copy=$(cd -P "$folder" && pwd) && now=$(stamps "$copy") && [ "$now" = "$(cat "$copy.seal")" ]; }
true >"$folder.run-$$"
if ! whole 2>/dev/null; then
  draft=$(mktemp -d "$folder.XXXXXX") || fail "it cannot unpack in $cache."
  trap 'rm -rf "$draft"; exit 130' HUP INT TERM
  tail -c +${LAUNCHER_BYTES + 1} <"$0" 2>/dev/null | head -c ${runtime.size} | (cd "$draft" && umask "$mask" && tar -xzmof -) ||
    { rm -rf "$draft"; fail "it cannot unpack in $cache. Set SLIPWAY_CACHE to a folder with room."; }
  trap - HUP INT TERM
  [ ! -x "$draft/${PLACES.programs}/node" ] || "$draft/${PLACES.programs}/node" -v >/dev/null ||
    { rm -rf "$draft"; fail '${os === 'linux' ? 'it needs a Linux with glibc and libstdc++' : 'its Node does not start here'}.'; }
  stamps "$draft" >"$draft.seal" 2>/dev/null
  if ! ln -sn "\${draft##*/}" "$folder" 2>/dev/null && whole 2>/dev/null; then rm -rf "$draft" "$draft.seal"; else
    copy=$draft
    [ "$folder" -ef "$copy" ] || { [ -L "$folder" ] || rm -rf "$folder"; ln -sfn "\${copy##*/}" "$folder"; }
  fi
fi
umask "$mask"
[ -x "$copy/${PLACES.programs}/node" ] || fail "programs cannot run in $cache. Set SLIPWAY_CACHE to a folder where they can."
PATH=$copy/${PLACES.programs}:$PATH exec "$copy/${PLACES.programs}/node" "$copy/${PLACES.code}" "$0" "$@"
}
`;
  if (script.length > LAUNCHER_BYTES) throw new Error('The launcher has outgrown its place.');
  return Buffer.from(script.padEnd(LAUNCHER_BYTES, '\n'));
}

/** Shell patterns that match all these files and their folders, one a line. A bare machine has no `find`. */
export function levelsOf(names: readonly string[]): string {
  const patternFor = (part: string) =>
    part.startsWith('..') ? '..?*' : part.startsWith('.') ? '.[!.]*' : '*';
  const levels = names.flatMap((name) => {
    const parts = name.split('/').filter(Boolean).map(patternFor);
    return parts.map((_, depth) => `./${parts.slice(0, depth + 1).join('/')}\n`);
  });
  return [...new Set(levels)].toSorted().join('');
}
