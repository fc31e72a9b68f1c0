import { type RefObject, useEffect, useEffectEvent, useRef, useState } from 'react';
import { type ErrorInfo, errorInfoOf } from '#shared/errors';

interface Loaded<Value> {
  value?: Value;
  problem?: ErrorInfo;
  /** False while what the previous key gave is still shown, which keeps stepping free of flicker. */
  current: boolean;
}

/** Loads again whenever `key` changes. Without a key there is nothing to load. */
export function useLoaded<Value>(key: string | undefined, load: () => Promise<Value>): Loaded<Value> {
  const [loaded, setLoaded] = useState<Omit<Loaded<Value>, 'current'> & { key?: string }>({});
  const loadNow = useEffectEvent(load);
  useEffect(() => {
    if (key === undefined) return;
    let wanted = true;
    void loadNow()
      .then(
        (value) => ({ value }),
        (error: unknown) => ({ problem: errorInfoOf(error) }),
      )
      .then((result) => wanted && setLoaded({ ...result, key }));
    return () => {
      wanted = false;
    };
  }, [key]);
  return key === undefined ? { current: true } : { ...loaded, current: loaded.key === key };
}

/** The ref of a screenshot or video that shows these bytes. */
export function useMedia<Media extends HTMLImageElement | HTMLVideoElement>(
  bytes: Uint8Array | undefined,
): RefObject<Media | null> {
  const ref = useRef<Media>(null);
  useEffect(() => {
    if (!bytes) return;
    const url = URL.createObjectURL(new Blob([bytes as Uint8Array<ArrayBuffer>]));
    const media = ref.current;
    if (media) media.src = url;
    return () => URL.revokeObjectURL(url);
  }, [bytes]);
  return ref;
}
