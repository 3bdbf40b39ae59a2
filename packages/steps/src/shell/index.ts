import * as v from 'valibot';
import type { Shell } from 'zx';
import { option, SlipwayError, type StepContext } from 'slipway/define';
import { nonEmptyString } from '../shared/schemas.ts';
import { defineTask, TASK_SCHEMAS } from '../task/index.ts';
import { namingCommands } from './command-names.ts';
import { bindShell, explainShellError } from './zx.ts';

/** What the function of a `shell` step gets: the step's context, and `$`. */
export type ShellContext = Omit<StepContext, 'wait'> & {
  /** zx's `$`. It quotes what is put into it, and its commands see the step's cluster alone. */
  readonly $: Shell;
  readonly wait: StepContext['wait'];
};

interface ShellExtras {
  /** Programs that the commands need. They are looked for before the run changes anything. */
  tools?: readonly string[];
}

/** Runs shell commands as a step. It yields what `run` returns. */
export const shell = defineTask<ShellContext, ShellExtras>(
  {
    kind: 'shell',
    options: { ...TASK_SCHEMAS, tools: option.optional('a list of program names', v.array(nonEmptyString)) },
    tools: ({ tools = [] }) => ['bash', ...tools],
    validate() {
      // Its commands need symbolic links and a process group, and the `bash` on PATH there often leads into WSL.
      if (process.platform !== 'win32') return;
      throw new SlipwayError(
        'MISSING_TOOL',
        'it does not run on Windows. Run Slipway in WSL 2, or use a task with "context.exec".',
      );
    },
  },
  async (action, { tools = [] }, context) => {
    const { $, commandOf } = namingCommands(await bindShell(context, tools));
    try {
      // Spreading would read `purge`, which tells the record that an undo depends on it.
      const copy = Object.defineProperties({}, Object.getOwnPropertyDescriptors(context)) as StepContext;
      return await action(Object.assign(copy, { $ }));
    } catch (error) {
      context.signal.throwIfAborted();
      throw explainShellError(error, commandOf(error));
    }
  },
);
