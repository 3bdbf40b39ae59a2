// Usage: api.js [--check]. Lists the public API in docs/api.md, from the declarations that a build has left.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';

const PAGE = 'docs/api.md';
const PREFACE = `# The public API

Each entry point is a namespace here, and what they are made of is declared once. Only what a namespace exports can be imported. \`pnpm api\` writes this page, and CI fails where it is out of date.
`;

/** @type {{ exports: Record<string, { default?: string }> }} */
const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));

/** @param {string} folder */
function extractInto(folder) {
  // The extractor takes one entry point, so this one holds all of them.
  const entries = Object.entries(exports).flatMap(([name, { default: path }]) =>
    path ? `export * as ${join('slipway', name).replace(/\W/g, '_')} from '../../${path}';` : [],
  );
  writeFileSync(join(folder, 'all.d.ts'), entries.join('\n'));
  const compilerOptions = { module: 'nodenext', target: 'es2023', types: ['node'], skipLibCheck: true };
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve('package.json'),
    configObject: {
      projectFolder: resolve('.'),
      mainEntryPointFilePath: join(folder, 'all.d.ts'),
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { compilerOptions, files: [join(folder, 'all.d.ts')] } },
      apiReport: {
        enabled: true,
        includeForgottenExports: true,
        reportFolder: folder,
        reportTempFolder: folder,
      },
    },
  });
  const { succeeded } = Extractor.invoke(config, {
    localBuild: true,
    messageCallback: (message) => void (message.handled = message.logLevel !== 'error'),
  });
  if (!succeeded) throw new Error('The declarations could not be read.');
  return readFileSync(join(folder, 'slipway.api.md'), 'utf8');
}

const folder = mkdtempSync(resolve('dist/api-'));
try {
  const report = extractInto(folder);
  const code = report.slice(report.indexOf('```ts')).replaceAll(/^ *\/\/.*\n/gm, '');
  const page = `${PREFACE}\n${code}`;
  if (!process.argv.includes('--check')) {
    writeFileSync(PAGE, page);
  } else if (readFileSync(PAGE, 'utf8') !== page) {
    console.error(`The public API is not as ${PAGE} has it. Run "pnpm api", and review the difference.`);
    process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
