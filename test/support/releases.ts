import { execa, execaSync } from 'execa';

const COMMITS = ['95156d4', 'ae60c4c'];

/** The commits that have been released. A checkout without its history has none. */
export const RELEASES = COMMITS.filter(
  (commit) => !execaSync('git', ['cat-file', '-e', `${commit}^{commit}`], { reject: false }).failed,
);

/** What a release's users have read: its README, its examples, and its docs but for the listing of the API. */
export async function manualOf(commit) {
  const paths = ['README.md', 'examples', 'docs/*.md', ':!docs/api.md'];
  const { stdout } = await execa('git', ['grep', '-I', '--null', '-e', '', commit, '--', ...paths]);
  const files = new Map();
  for (const [file, line] of stdout.split('\n').map((one) => one.split('\0')))
    files.set(file, `${files.get(file) ?? ''}${line}\n`);
  return files;
}

export async function unpackRelease(commit, paths, folder) {
  await execa('git', ['archive', commit, ...paths]).pipe('tar', ['-x', '-C', folder]);
}
