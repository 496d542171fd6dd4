// A grid of text cells that behaves as Excel's does. It emits "edited" with all its rows.
const SPARE_ROWS = 2;
const MOST_CELLS = 20000;

function letters(column) {
  return (column < 26 ? "" : letters(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));
}

// Excel copies cells with tabs between them, and quotes those that hold a tab or a line break.
function pastedRows(text) {
  const rows = [[]];
  const cell = /(?:"((?:[^"]|"")*)"|([^\t\r\n]*))(\t|\r\n?|\n|$)/g;
  for (const [, quoted, plain, end] of text.replace(/[\r\n]+$/, "").matchAll(cell)) {
    rows.at(-1).push((quoted?.replaceAll('""', '"') ?? plain).replace(/\s+/g, " ").trim());
    if (end === "") break;
    if (end !== "\t") rows.push([]);
  }
  return rows;
}

export default {
  props: { initial: Array, marked: Array },
  emits: ["edited"],
  data() {
    return { rows: this.initial.map((row) => [...row]), earlier: [], at: null, typingAt: null, pause: null, refusal: "" };
  },
  computed: {
    width() {
      return Math.max(...this.rows.map((row) => row.findLastIndex(Boolean) + 1), 3) + 1;
    },
    height() {
      return Math.max(this.rows.findLastIndex((row) => row.some(Boolean)) + 1 + SPARE_ROWS, 8);
    },
  },
  methods: {
    letters,
    address: (row, column) => letters(column) + (row + 1),
    put(row, column, text) {
      while (this.rows.length <= row) this.rows.push([]);
      while (this.rows[row].length < column) this.rows[row].push("");
      this.rows[row][column] = text;
    },
    remember() {
      this.earlier = [...this.earlier.slice(-49), this.rows.map((row) => [...row])];
      this.typingAt = null;
    },
    send() {
      clearTimeout(this.pause);
      this.pause = null;
      this.refusal = "";
      this.$emit("edited", { rows: this.rows });
    },
    type(row, column, text) {
      if (this.typingAt !== this.address(row, column)) this.remember();
      this.typingAt = this.address(row, column);
      this.put(row, column, text);
      clearTimeout(this.pause);
      this.pause = setTimeout(this.send, 350);
    },
    paste(event, top, left) {
      const block = pastedRows(event.clipboardData.getData("text/plain"));
      if (block.length === 1 && block[0].length === 1) return;
      event.preventDefault();
      if ((top + block.length) * Math.max(this.width, left + block[0].length) > MOST_CELLS) {
        this.refusal = `The grid holds ${MOST_CELLS} cells. Give a larger sheet to the command instead.`;
        return;
      }
      this.remember();
      // A whole table replaces the sheet, so that no row of the earlier one is left below it.
      if (top === 0 && left === 0 && block.length > 1 && block[0].length > 1) this.rows = [];
      block.forEach((cells, row) => cells.forEach((text, column) => this.put(top + row, left + column, text)));
      this.send();
    },
    undo() {
      if (!this.earlier.length) return;
      this.rows = this.earlier.pop();
      this.typingAt = null;
      this.send();
    },
    deleteRow() {
      this.remember();
      this.rows.splice(this.at, 1);
      this.send();
    },
    clear() {
      this.remember();
      this.rows = this.rows.slice(0, 1);
      this.send();
    },
    key(event, row, column) {
      if ((event.ctrlKey || event.metaKey) && event.key === "z") {
        event.preventDefault();
        return this.undo();
      }
      const { selectionStart, selectionEnd, value } = event.target;
      const step = {
        ArrowUp: [-1, 0],
        ArrowDown: [1, 0],
        Enter: [event.shiftKey ? -1 : 1, 0],
        ArrowLeft: selectionStart === 0 && [0, -1],
        ArrowRight: selectionEnd === value.length && [0, 1],
      }[event.key];
      if (!step) return;
      event.preventDefault();
      this.$el.querySelector(`[aria-label="${this.address(row + step[0], Math.max(column + step[1], 0))}"]`)?.focus();
    },
    enter(event, row) {
      this.at = row;
      event.target.select();
    },
  },
  // The Tab key goes along one row and then leaves the grid; the arrows move within it.
  template: `
    <div class="cells">
      <div class="sheet"><table>
        <thead><tr>
          <td class="place"></td>
          <th v-for="(_, column) in width" scope="col" class="place">{{ letters(column) }}</th>
        </tr></thead>
        <tbody><tr v-for="(_, row) in height" :class="{ current: row === at }">
          <th scope="row" class="place">{{ row + 1 }}</th>
          <td v-for="(_, column) in width" :class="{ wrong: marked.includes(address(row, column)) }">
            <span aria-hidden="true">{{ rows[row]?.[column] }}</span>
            <component
              :is="row ? 'input' : 'textarea'"
              :value="rows[row]?.[column] ?? ''"
              :aria-label="address(row, column)"
              :aria-invalid="marked.includes(address(row, column))"
              :tabindex="row === Math.min(at ?? 0, height - 1) ? 0 : -1"
              autocomplete="off"
              spellcheck="false"
              @input="type(row, column, $event.target.value)"
              @paste="paste($event, row, column)"
              @keydown="key($event, row, column)"
              @focus="enter($event, row)"
              @blur="pause && send()"
            />
          </td>
        </tr></tbody>
      </table></div>
      <p v-if="refusal" class="problem" role="alert">{{ refusal }}</p>
      <div class="actions">
        <q-btn flat dense no-caps color="primary" icon="undo" label="Undo" :disable="!earlier.length" @click="undo" />
        <q-btn flat dense no-caps color="primary" :label="at ? 'Delete row ' + (at + 1) : 'Delete row'" :disable="!at" @click="deleteRow" />
        <q-btn flat dense no-caps color="primary" label="Clear the readings" @click="clear" />
      </div>
    </div>`,
};
