import type { Command } from 'commander';
import { count } from '#core';
import { clearCache, measureCache, sourceCacheFolder } from '#engine';

export function addCache(program: Command): void {
  const cache = program
    .command('cache')
    .description('manage the charts and manifests that Slipway has fetched');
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
    .description('delete them')
    .action(async () => {
      const held = await describe();
      await clearCache();
      process.stdout.write(`Deleted ${held}\n`);
    });
}
