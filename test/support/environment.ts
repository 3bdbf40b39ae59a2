import { delimiter } from 'node:path';
import { toolFolder } from '#core';

// The pinned tools, whatever else the machine has.
process.env.PATH = [toolFolder(), process.env.PATH].join(delimiter);
// No test may reach a cluster of the user's.
process.env.KUBECONFIG = '/nonexistent/kubeconfig';
delete process.env.KUBERNETES_SERVICE_HOST;
