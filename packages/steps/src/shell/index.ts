import * as v from 'valibot';
import type { Shell } from 'zx';
import { isVendorTool, option, SlipwayError, type StepContext, type Tool } from 'slipway/define';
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
  /** Programs that the commands need: names, and what `tool` returns. They are found, or fetched, before the run changes anything. */
  tools?: readonly Tool[];
}

const toolSchema = v.union([
  nonEmptyString,
  v.object({ name: nonEmptyString, hint: nonEmptyString }),
  v.custom(isVendorTool),
]);

/** Runs shell commands as a step. It yields what `run` returns. */
export const shell = defineTask<ShellContext, ShellExtras>(
  {
    kind: 'shell',
    options: {
      ...TASK_SCHEMAS,
      tools: option.optional('a list of program names, and of what tool() returns', v.array(toolSchema)),
    },
    tools: ({ tools = [] }) => ['bash', ...[tools].flat()],
    validate({ tools = [] }) {
      assertOneOfEach(tools);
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

/** The commands call a program by its name. */
function assertOneOfEach(tools: readonly Tool[]): void {
  const declared = tools.filter(isVendorTool);
  for (const { name, version } of declared) {
    const other = declared.find((one) => one.name === name && one.version !== version);
    if (other)
      throw new SlipwayError(
        'INVALID_OPTION',
        `option "tools" has ${name} ${version} and ${name} ${other.version}. Give each a step of its own.`,
      );
  }
}
