import * as kgs from "./kgs.js";
import * as mqtt from "./mqtt.js";
import * as odd from "./odd.js";

const connection = mqtt.Connection.client();
for (const each of connection) {
  if (each.message === "publish") each.fields.topic.toUpperCase() + each.fields.payload.byteLength;
  // @ts-expect-error
  if (each.message === "connack") each.fields.topic;
  // @ts-expect-error
  if (each.message === "connect") break;
  if (each.message === "unknown") each.frame.subarray(1);
}
connection.send({ message: "pingreq" });
connection.send({ message: "subscribe", fields: { packet_id: 1, subscriptions: [{ filter: "#" }] } });
// @ts-expect-error
connection.send({ message: "subscribe" });
// @ts-expect-error
connection.send({ message: "pingresp" });
// @ts-expect-error
mqtt.encode({ message: "connack", fields: { code: "acepted" } });

const message = kgs.server.decode(new ArrayBuffer(4));
if (message.message === "set_tree") {
  for (const record of message.fields.tree) if (record.case === "comment") record.fields.text.length;
}
kgs.encode(kgs.fromJson(kgs.toJson(message)));
const password: bigint = ({} as kgs.client.Fields["login"]).password;
const inJson: kgs.Json<kgs.client.Fields["login"]>["password"] = String(password);
try {
  odd.encode({ origin: "client", message: "</script>", fields: { class: 1 } as odd.client.Fields["0"] });
} catch (error) {
  if (error instanceof odd.DecodeError && error.code === "cut_short") error.offset.toFixed(inJson.length);
}
