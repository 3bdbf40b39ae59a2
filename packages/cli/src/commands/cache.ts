import { lstat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { cacheFolder, count } from '#core';
import { clearCache, measureCache, sourceCacheFolder } from '#engine';

export function addCache(program: Command): void {
  const cache = program
    .command('cache')
    .description('manage the charts, manifests and tools that Slipway has fetched');
  const describe = async () => {
    const { sources, bytes } = await measureCache();
    return `${count(sources, 'source')} (${(bytes / 2 ** 20).toFixed(1)} MiB) in ${sourceCacheFolder()}`;
  };

  cache
    .command('show', { isDefault: true })
    .description('say where they are, and how large')
    .action(async () => void process.stdout.write(`${await describe()}\n`));

  cache
    .command('clear')
    .description('delete them, and the unpacked copies of bundles that are not running')
    .action(async () => {
      const held = await describe();
      await clearCache();
      process.stdout.write(`Deleted ${held}\n`);
      const [{ clearCopies }, { clearFetchedPrograms }] = await Promise.all([
        import('#bundle'),
        import('../tools/for-bundle.ts'),
      ]);
      await clearFetchedPrograms();
      for (const folder of await bundleFolders()) {
        const copies = clearCopies(folder);
        if (copies > 0) process.stdout.write(`Deleted ${count(copies, 'unpacked bundle')} in ${folder}\n`);
      }
    });
}

/** A bundle takes the second where it cannot use the cache, and only if that is this user's own. */
async function bundleFolders(): Promise<string[]> {
  const spare = join(tmpdir(), `slipway-${process.getuid?.()}`);
  const found = await lstat(spare).catch(() => undefined);
  const isOwn = found?.isDirectory() && found.uid === process.getuid?.();
  return [cacheFolder(), ...(isOwn ? [spare] : [])].map((folder) => join(folder, 'bundles'));
}
