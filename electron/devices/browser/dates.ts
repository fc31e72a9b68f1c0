export const DATE_TYPES = ['date', 'time', 'datetime-local', 'month', 'week'];

export const isIsoDate = (text: string): boolean => /^(\d{4}-W?\d\d|\d\d:\d\d)[-\d:.T]*$/.test(text);
