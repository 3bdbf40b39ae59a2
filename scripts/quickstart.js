import { engineAnswers, slipway } from './machine.js';

const PLAN = 'examples/quickstart/plan.ts';

// Ctrl-C reaches the command too, which winds down and then ends this script.
process.on('SIGINT', () => {});

if (await engineAnswers()) {
  await slipway(['tools', 'install', '--missing', 'helm', 'kind']);
  await slipway(['up', PLAN]);
  console.log(
    '\nRun it again: that is safe. To remove it all: node bin/slipway.js down examples/quickstart/plan.ts --purge',
  );
} else {
  console.log('No container engine answers, so this installs on the sandbox in place of kind.');
  await slipway(['tools', 'install', '--missing', 'helm', 'sandbox']);
  await slipway(['up', PLAN, '--sandbox']);
}
