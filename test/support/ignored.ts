import { judge, mayHoldSent, parseIgnoreList, ROOT } from '../../packages/steps/src/image/ignore-list.ts';

/** Judges a path as the digest does, which walks a context from the top down. */
export function fateOf(lines: readonly string[], path: string, dialect: 'docker' | 'podman' = 'docker') {
  const patterns = parseIgnoreList(lines.join('\n'), dialect, '.dockerignore');
  const names = path.split('/').filter(Boolean);
  let verdict = ROOT;
  for (const at of names.keys()) {
    const here = names.slice(0, at + 1).join('/');
    verdict = judge(patterns, here, verdict);
    if (!mayHoldSent(patterns, here, verdict)) return 'ignored';
  }
  return verdict.isSent ? 'sent' : 'ignored';
}
