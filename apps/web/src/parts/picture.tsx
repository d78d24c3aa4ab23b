import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { api, getText } from '../service/api.ts';
import { useResource } from '../service/resource.ts';
import { Loaded } from './states.tsx';

/** A hierarchy's picture. As an image, an SVG file can run nothing and fetch nothing. */
export function Picture({ name, alt, missing }: { name: string; alt: string; missing?: VNode }): VNode {
  const picture = useResource(api(['hierarchies', name, 'picture.svg']), getText);
  const [isLarge, setLarge] = useState(false);
  return (
    <Loaded from={picture} missing={missing}>
      {(svg) => {
        const source = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
        return (
          <figure class="picture">
            <div class={isLarge ? 'frame large' : 'frame'} tabIndex={isLarge ? 0 : undefined}>
              <img src={source} alt={alt} width="1600" height="900" />
            </div>
            <figcaption class="tools">
              <button type="button" onClick={() => setLarge(!isLarge)}>
                {isLarge ? 'Fit to the page' : 'Full size'}
              </button>
              <a class="button" href={source} download={`${name}.svg`}>
                Download SVG
              </a>
            </figcaption>
          </figure>
        );
      }}
    </Loaded>
  );
}
