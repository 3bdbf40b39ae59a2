import type { Chart } from './chart.ts';
import type { ChartTexts } from './chart-texts.ts';

/** The texts of a chart and of its subcharts, by their paths in each. Helm says what is wrong with one that cannot be read. */
export async function allFilesOf(chart: Chart): Promise<[name: string, text: string][]> {
  const filesIn = ({ files, subcharts }: ChartTexts): [string, string][] => [
    ...files,
    ...subcharts.flatMap(filesIn),
  ];
  return chart.texts().then(filesIn, () => []);
}
