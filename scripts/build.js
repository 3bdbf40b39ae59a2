import { rmSync } from 'node:fs';
import { execaSync } from 'execa';

// tsc leaves the output of deleted sources behind, and `npm pack` would ship it.
rmSync('dist', { recursive: true, force: true });
const { exitCode } = execaSync('tsc', ['--project', 'tsconfig.build.json'], {
  preferLocal: true,
  stdio: 'inherit',
  reject: false,
});
process.exitCode = exitCode ?? 1;
