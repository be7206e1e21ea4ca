// The Glide API, as scripts see it. This is bundled into one file, which runs inside the sandbox.
import { GlideAggregate } from './aggregate.js';
import { act } from './bridge.js';
import { GlideDate, GlideDateTime, GlideDuration, GlideTime } from './date-time.js';
import { GlideElement } from './element.js';
import { Class, extendLanguage } from './language.js';
import { platformClass } from './platform-object.js';
import { GlideRecord, GlideRecordSecure } from './record.js';
import { install } from './runtime.js';
import { gs } from './system.js';
import { GlideUser } from './user.js';

const CLASSES = { GlideAggregate, GlideDate, GlideDateTime, GlideDuration, GlideElement, GlideRecordSecure, GlideTime, GlideUser };

extendLanguage();
install({
  ...Object.fromEntries(Object.entries(CLASSES).map(([name, made]) => [name, platformClass(name, made)])),
  GlideRecord: platformClass('GlideRecord', GlideRecord, false),
  Class,
  gs,
  getNextObjNumber: (): string => act('nextNumber', null, false),
  getNextObjNumberPadded: (): string => act('nextNumber', null, true),
}, {});
