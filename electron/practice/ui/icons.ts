const ring = (x: number, y: number, r: number): string =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** Stroked paths on a 24 × 24 grid. */
export const icons = {
  back: 'M20 12H5M11 5.5L4.5 12L11 18.5',
  bag: 'M5 8.5H19L18 20H6ZM9 11V7a3 3 0 0 1 6 0V11',
  battery: 'M8 6H16V21H8ZM10.5 3.5H13.5M10.5 17.5H13.5M10.5 14H13.5',
  bell: 'M5 17H19L17 14V10a5 5 0 0 0 -10 0V14ZM10.5 20.5H13.5',
  bluetooth: 'M7 8L16.5 16.5L12 20.5V3.5L16.5 7.5L7 16',
  check: 'M5 12.5L10 17.5L19 7',
  clock: `${ring(12, 12, 8.5)}M12 7.5V12L15 14`,
  die: 'M5 5H19V19H5ZM9 9V9.1M12 12V12.1M15 15V15.1',
  info: `${ring(12, 12, 8.5)}M12 11.5V16M12 8V8.1`,
  layers: 'M5 6.5H19M5 12H19M5 17.5H19',
  lock: 'M6 11H18V20H6ZM8.5 11V8a3.5 3.5 0 0 1 7 0V11',
  person: `${ring(12, 8, 3.5)}M5 20a7 5.5 0 0 1 14 0`,
  pin: `M12 21L7 13.5a6.2 6.2 0 1 1 10 0Z${ring(12, 9.8, 1.6)}`,
  plus: 'M12 5V19M5 12H19',
  sliders: `M4 8H12M18 8H20M4 16H6M12 16H20${ring(15, 8, 2.5)}${ring(9, 16, 2.5)}`,
  speaker: 'M4 9.5H8L13 5V19L8 14.5H4ZM17 8.5a5 5 0 0 1 0 7',
  sun: `${ring(12, 12, 3.6)}M12 3V5M12 19V21M3 12H5M19 12H21M5.6 5.6L7 7M17 17L18.4 18.4M5.6 18.4L7 17M17 7L18.4 5.6`,
  wifi: 'M3 9.5a13 13 0 0 1 18 0M6.5 13.5a8 8 0 0 1 11 0M12 18V18.1',
};
export type Icon = keyof typeof icons;
