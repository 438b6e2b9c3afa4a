import { Index, type JSX } from "solid-js";
import styles from "./Overview.module.css";

/** Each row's first cell names it, and the rest are figures. */
export function Table(props: {
  label: string;
  head: JSX.Element[];
  rows: JSX.Element[][];
}): JSX.Element {
  return (
    <div class={styles.table} tabIndex={0}>
      <table aria-label={props.label}>
        <thead>
          <tr>
            <Index each={props.head}>{(cell) => <th scope="col">{cell()}</th>}</Index>
          </tr>
        </thead>
        <tbody>
          <Index each={props.rows}>
            {(row) => (
              <tr>
                <th scope="row">{row()[0]}</th>
                <Index each={row().slice(1)}>{(cell) => <td>{cell()}</td>}</Index>
              </tr>
            )}
          </Index>
        </tbody>
      </table>
    </div>
  );
}
