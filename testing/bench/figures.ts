export const median = (values: number[]) => [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)];

export const rounded = (value: number) => Number(value.toFixed(value < 20 ? 1 : 0));

export const verdict = (met: boolean) => (met ? 'met' : 'MISSED');

export const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

export const spread = (values: number[]) =>
  `${mean(values).toFixed(1)} (${Math.min(...values)} to ${Math.max(...values)})`;

export const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 10) }, (_, seed) => seed + 1);
