/** What a kind of step tells the commands that work on a plan without running it. */
export interface StepTraits<_Options, _Result> {
  /** It generates values, and makes them anew as `context.rotate` asks. */
  readonly rotates?: boolean;
}
