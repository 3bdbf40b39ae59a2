export interface TextSink {
  write(text: string): unknown;
}

/** Where a reporter writes. */
export interface ReporterOptions<Sink extends TextSink = TextSink> {
  /** Default: standard output. */
  output?: Sink;
  /** For the message that a failed run ends with. Default: standard error. */
  errors?: TextSink;
}
