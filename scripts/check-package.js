import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

const folder = mkdtempSync(join(tmpdir(), 'slipway-package-'));
try {
  const packing = ['pack', '--ignore-scripts', '--silent', `--pack-destination=${folder}`];
  const tarball = join(folder, (await execa('npm', packing)).stdout.trim());
  const check = execa({ preferLocal: true, stdio: 'inherit' });
  await check('publint', [tarball, '--strict']);
  await check('attw', [tarball, '--profile=esm-only', '--format=table-flipped', '--no-summary']);
} finally {
  rmSync(folder, { recursive: true });
}
