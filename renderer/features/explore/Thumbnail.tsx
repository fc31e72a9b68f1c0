import { useEffect, useState, type JSX } from 'react';
import type { MappedScreen } from '#shared/explore/exploration';
import { call } from '../../api/client';
import { useLoaded, useMedia } from '../../ui/loaded';

/** It is loaded when it comes into view, because a map may have a thousand. */
export function Thumbnail({
  exploration,
  screen,
}: {
  exploration: string;
  screen: MappedScreen;
}): JSX.Element {
  const [isInView, setInView] = useState(false);
  const { value } = useLoaded(isInView && screen.hasImage ? exploration : undefined, () =>
    call('explorations.image', { exploration, screen: screen.id }),
  );
  const ref = useMedia<HTMLImageElement>(value);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setInView(true),
    );
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, [ref]);
  return <img ref={ref} className="screen-thumbnail" alt="" />;
}
