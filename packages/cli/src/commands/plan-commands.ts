import { addConnect } from './connect.ts';
import { addDiff } from './diff.ts';
import { addDo } from './do.ts';
import { addDown } from './down.ts';
import { addGraph } from './graph.ts';
import { addHistory } from './history.ts';
import { addInputs } from './inputs.ts';
import { addLogs } from './logs.ts';
import { addNotes } from './notes.ts';
import { addOutput } from './output.ts';
import { addRender } from './render.ts';
import { addReport } from './report.ts';
import { addStatus } from './status.ts';
import { addUp } from './up.ts';

/** The commands that come first in Slipway's own program, and in a bundle's. */
export const PLAN_COMMANDS = [
  addUp,
  addDown,
  addDo,
  addDiff,
  addStatus,
  addOutput,
  addNotes,
  addLogs,
  addConnect,
  addHistory,
  addReport,
  addInputs,
  addGraph,
  addRender,
];

/** The commands that a bundle has beside those. */
export const OTHER_BUNDLE_COMMANDS = ['role', 'rehearse', 'doctor', 'job', 'push', 'contents', 'help'];
