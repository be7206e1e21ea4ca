import { call } from './bridge.js';
import { platformObject, text } from './platform-object.js';
import { GlideRecord } from './record.js';

const unreadable = (): never => call('stop', 'unknown_content', "It reads an attachment's content, which is not fetched.", 'sys_attachment');

function attach(table: unknown, id: unknown, values: Readonly<Record<string, unknown>>): string | null {
  const attachment = new GlideRecord('sys_attachment');
  for (const [field, value] of Object.entries({ table_name: table, table_sys_id: id, ...values })) attachment.setValue(field, value);
  return attachment.insert();
}

/** Attachments as `sys_attachment` rows. Their bytes are neither read nor predicted. */
export class GlideSysAttachment {
  /** Returns `old,new` for each copy. */
  static copy(fromTable: unknown, fromId: unknown, toTable: unknown, toId: unknown): string[] {
    const found = new GlideSysAttachment().getAttachments(fromTable, fromId);
    const pairs: string[] = [];
    while (found.next()) {
      const values = Object.fromEntries(['file_name', 'content_type', 'size_bytes'].map((field) => [field, found.getValue(field) ?? '']));
      pairs.push(`${found.getUniqueValue()},${attach(toTable, toId, values)}`);
    }
    return pairs;
  }

  copy(...places: [unknown, unknown, unknown, unknown]): string[] { return GlideSysAttachment.copy(...places); }

  getAttachments(table: unknown, id: unknown): GlideRecord {
    const found = new GlideRecord('sys_attachment');
    found.addQuery('table_name', table);
    found.query('table_sys_id', id);
    return found;
  }

  write(record: GlideRecord, name: unknown, type: unknown): string | null {
    return attach(record.getTableName(), record.getUniqueValue(), { file_name: name, content_type: type });
  }

  writeBase64(record: GlideRecord, name: unknown, type: unknown): string | null { return this.write(record, name, type); }
  writeContentStream(record: GlideRecord, name: unknown, type: unknown): string | null { return this.write(record, name, type); }

  /** A stream can be handed on to `writeContentStream` without being read. */
  getContentStream(): object { return platformObject('GlideScriptableInputStream', {}); }
  getContent(): never { return unreadable(); }
  getContentBase64(): never { return unreadable(); }
  getBytes(): never { return unreadable(); }

  deleteAttachment(id: unknown): void {
    const found = new GlideRecord('sys_attachment');
    if (found.get('sys_id', id)) found.deleteRecord();
  }

  deleteAll(record: GlideRecord): void { this.getAttachments(record.getTableName(), text(record)).deleteMultiple(); }

  renameAttachment(id: unknown, name: unknown): void {
    const found = new GlideRecord('sys_attachment');
    if (!found.get('sys_id', id)) return;
    found.setValue('file_name', name);
    found.update();
  }
}
