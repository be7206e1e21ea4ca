// The Glide API, as scripts see it. This is bundled into one file, which runs inside the sandbox.
import { GlideAggregate } from './aggregate.js';
import { GlideSysAttachment } from './attachment.js';
import { act } from './bridge.js';
import { GlideDate, GlideDateTime, GlideDuration, GlideTime } from './date-time.js';
import { GlideElement } from './element.js';
import { GlideEvaluator, GlideScopedEvaluator } from './evaluator.js';
import { Class, extendLanguage } from './language.js';
import { asyncStarter, FlowAPI, Workflow } from './outbound/flows.js';
import { GlideEmailOutbound, RESTMessageV2 } from './outbound/web.js';
import { platformClass, platformObject } from './platform-object.js';
import { Optional, Stream } from './query/containers.js';
import { GlideFilter } from './query/filter.js';
import { GlideQuery } from './query/glide-query.js';
import { GlideRecord, GlideRecordSecure } from './record.js';
import { install } from './runtime.js';
import { DurationCalculator, GlideSchedule } from './schedule.js';
import { ArrayUtil } from './stock/arrays.js';
import {
  GlideChoiceList, GlideDBObjectManager, GlideRecordUtil, GlideScriptRecordUtil, GlideTableDescriptor, GlideTableHierarchy, NumberManager, TableUtils, TaskStateUtil,
} from './stock/tables.js';
import { GlideDigest, GlideGuid, GlideProperties, GlideSecureRandomUtil, GlideStringUtil } from './stock/text.js';
import { AbstractAjaxProcessor, GSLog, JSUtil, LegacyJson } from './stock/values.js';
import { gs } from './system.js';
import { GlideUser, session } from './user.js';

const CLASSES = {
  ArrayUtil, DurationCalculator, GlideAggregate, GlideDate, GlideDateTime, GlideDigest, GlideDuration, GlideElement, GlideEmailOutbound, GlideEvaluator,
  GlideFilter, GlideQuery, GlideRecordSecure, GlideRecordUtil, GlideSchedule, GlideScopedEvaluator, GlideScriptRecordUtil, GlideSysAttachment,
  GlideTableDescriptor, GlideTableHierarchy, GlideTime, GlideUser, GSLog, NumberManager, Optional, Stream, TableUtils, TaskStateUtil, Workflow,
  GlideController: GlideEvaluator,
  JSONParser: LegacyJson,
};

extendLanguage();
install({
  ...Object.fromEntries(Object.entries(CLASSES).map(([name, made]) => [name, platformClass(name, made)])),
  // A record guards its own members, and a script's subclass must be able to have any.
  GlideRecord: platformClass('GlideRecord', GlideRecord, false),
  AbstractAjaxProcessor: platformClass('AbstractAjaxProcessor', AbstractAjaxProcessor, false),
  JSON: LegacyJson,
  GlideSession: platformObject('GlideSession', { get: () => session }),
  Class, gs, JSUtil, GlideChoiceList, GlideDBObjectManager, GlideGuid, GlideProperties, GlideSecureRandomUtil, GlideStringUtil,
  getMyGroups: (): string[] => new GlideUser().getMyGroups(),
  getNextObjNumber: (): string => act('nextNumber', null, false),
  getNextObjNumberPadded: (): string => act('nextNumber', null, true),
  j2js: (value: unknown): unknown => (Array.isArray(value) ? [...value] : value),
}, {
  sn_ws: { RESTMessageV2: platformClass('sn_ws.RESTMessageV2', RESTMessageV2), SOAPMessageV2: platformClass('sn_ws.SOAPMessageV2', RESTMessageV2) },
  sn_fd: { FlowAPI, Flow: asyncStarter('Flow'), Subflow: asyncStarter('Subflow') },
});
