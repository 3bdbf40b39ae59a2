import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

// Tests run on the sources, through the names that tsconfig.json gives them.
const { paths } = JSON.parse(readFileSync('tsconfig.json', 'utf8')).compilerOptions;
const alias = Object.keys(paths).map((name) => ({
  find: new RegExp(`^${name}$`),
  replacement: resolve(paths[name][0]),
}));

const suite = (name: string, groupOrder: number, test: object) => ({
  resolve: { alias },
  test: { name, sequence: { groupOrder }, setupFiles: ['test/support/environment.ts'], ...test },
});
// A wait that ends by itself needs no tight limit, and a busy machine must not fail a test.
const patient = {
  testTimeout: 400_000,
  hookTimeout: 400_000,
  expect: { poll: { timeout: 60_000 } },
};

/** Vitest takes a short file for a quick one. These are slow, and would run on alone at the end. */
const FIRST = ['sandbox/released', 'sandbox/helm-bad-network', 'sandbox/model'];
/** It needs a cluster in which no other test has left an operator that might mend a fault. */
const ON_CLEAN_CLUSTER = 'kind/fit';
/** These need the processor, so they wait until the suites that scripts/test.js runs beside kind have ended. */
const LAST = [
  'kind/cluster',
  'kind/local-registry',
  'kind/bundle',
  'kind/customer',
  'kind/causes',
  'kind/stuck',
];

function rankOf({ moduleId }: TestSpecification) {
  const isThis = (name: string) => moduleId.endsWith(`/test/${name}.test.ts`);
  return [...FIRST, ON_CLEAN_CLUSTER].some(isThis) ? -1 : LAST.findIndex(isThis) + 1;
}

class Sequencer extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    return (await super.sort(files)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}

export default defineConfig({
  resolve: { alias },
  test: {
    maxWorkers: 2,
    sequence: { sequencer: Sequencer },
    projects: [
      suite('unit', 0, { ...patient, include: ['packages/*/test/**/*.test.ts'] }),
      suite('programs', 0, { ...patient, include: ['test/programs/*.test.ts'] }),
      suite('types', 0, {
        include: [],
        typecheck: {
          enabled: true,
          include: ['test/types/*.test-d.ts'],
          tsconfig: 'test/types/tsconfig.json',
        },
      }),
      suite('sandbox', 1, {
        ...patient,
        include: ['test/sandbox/*.test.ts', 'examples/**/*.test.ts'],
        // Its tests wait for controllers and timeouts, so two files leave two cores partly idle.
        maxWorkers: 3,
        globalSetup: 'test/support/shared-sandbox.ts',
      }),
      suite('kind', 2, {
        ...patient,
        include: ['test/kind/*.test.ts'],
        // One file at a time: making a cluster starves the pods of another test on a small machine.
        maxWorkers: 1,
        maxConcurrency: 6,
        globalSetup: 'test/support/shared-kind.ts',
      }),
    ],
  },
});
