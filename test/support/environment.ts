import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { toolFolder } from '#core';

// The pinned tools, whatever else the machine has.
process.env.PATH = [toolFolder(), process.env.PATH].join(delimiter);
// A port that one test's repository had may be another's later, with other charts.
process.env.SLIPWAY_SOURCE_CACHE = join(tmpdir(), `slipway-test-sources`, randomUUID());
// No test may reach a cluster of the user's.
process.env.KUBECONFIG = '/nonexistent/kubeconfig';
delete process.env.KUBERNETES_SERVICE_HOST;
// On GitHub Actions, each run of a test would write to the job's summary, and each failure be an annotation.
delete process.env.GITHUB_ACTIONS;
delete process.env.GITHUB_STEP_SUMMARY;
