export const median = (values: number[]) => [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)];

export const rounded = (value: number) => Number(value.toFixed(value < 20 ? 1 : 0));

export const verdict = (met: boolean) => (met ? 'met' : 'MISSED');
