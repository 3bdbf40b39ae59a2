import { input, plan } from 'slipway';
import { kubectlApply, secret } from 'slipway/steps';
import * as v from 'valibot';

const size = input('size', v.optional(v.string(), '1Gi'), { description: 'The size of its volume' });

const login = secret('login', { keys: { password: { generate: 32 } } });
const server = kubectlApply('server', { from: './database.yaml', variables: { SIZE: size }, after: [login] });

export default plan('database', {
  version: '1.0.0',
  description: 'A database that apps share',
  namespace: 'database',
  steps: [server],
  presets: { '5GB': { size: '5Gi' }, '10GB': { size: '10Gi' } },
  outputs: { host: 'database.database', password: login.map((keys) => keys.password) },
});
