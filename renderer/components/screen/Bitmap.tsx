import { type ComponentProps, type JSX, useLayoutEffect, useRef } from 'react';

/** Decodes off the page's thread, and keeps no more pixels than will be shown. */
export const bitmapOf = (png: Uint8Array, height: number): Promise<ImageBitmap> =>
  createImageBitmap(new Blob([png as Uint8Array<ArrayBuffer>]), {
    resizeHeight: Math.ceil(height),
    resizeQuality: 'medium',
  });

/** A screenshot that is decoded already, and so shows in the very next paint. */
export function Bitmap({ bitmap, ...rest }: { bitmap: ImageBitmap } & ComponentProps<'canvas'>): JSX.Element {
  const ref = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const context = ref.current?.getContext('2d');
    context?.reset();
    context?.drawImage(bitmap, 0, 0);
  }, [bitmap]);
  return <canvas ref={ref} width={bitmap.width} height={bitmap.height} {...rest} />;
}
