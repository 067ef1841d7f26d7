// An order desk, built with Ant Design.

import { Alert, Avatar, Badge, Breadcrumb, Button, Card, Checkbox, Col, Input, Layout, Menu } from "antd";
import { Progress, Row, Select, Space, Statistic, Steps, Switch, Table, Tabs, Tag, Typography } from "antd";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

const named = (labels) => labels.map((label) => ({ key: label, label, title: label }));
const STATES = { Open: "blue", Sent: "green", Late: "red" };
const ORDERS = ["Assam", "Sencha", "Oolong", "Rooibos", "Jasmine", "Darjeeling"].map((tea, index) => ({
  key: 1040 + index,
  tea,
  total: `€${18 + index * 13}.50`,
  state: Object.keys(STATES)[index % 3],
}));
const COLUMNS = [
  { title: "Order", dataIndex: "key" },
  { title: "Tea", dataIndex: "tea" },
  { title: "Total", dataIndex: "total", align: "right" },
  { title: "State", dataIndex: "state", render: (state) => <Tag color={STATES[state]}>{state}</Tag> },
];

const App = () => (
  <Layout style={{ minHeight: "100vh" }}>
    <Layout.Sider>
      <Menu theme="dark" mode="inline" selectedKeys={["Orders"]} items={named(["Home", "Orders", "Stock", "Settings"])} />
    </Layout.Sider>
    <Layout>
      <Layout.Header style={{ background: "#fff", display: "flex", justifyContent: "space-between", alignItems: "center" }}>
        <Breadcrumb items={named(["Shop", "Orders"])} />
        <Badge count={4}>
          <Avatar>HT</Avatar>
        </Badge>
      </Layout.Header>
      <Layout.Content style={{ padding: 24 }}>
        <Typography.Title level={3}>Orders this week</Typography.Title>
        <Alert type="warning" showIcon message="Two parcels are waiting for a label." style={{ marginBottom: 16 }} />
        <Row gutter={[16, 16]}>
          {["Revenue", "Orders", "Returns"].map((title, index) => (
            <Col span={8} key={title}>
              <Card>
                <Statistic title={title} value={4820 - index * 1990} />
                <Progress percent={70 - index * 25} />
              </Card>
            </Col>
          ))}
          <Col span={16}>
            <Card>
              <Tabs items={named(["All", "Open", "Sent"])} />
              <Table columns={COLUMNS} dataSource={ORDERS} size="small" />
            </Card>
          </Col>
          <Col span={8}>
            <Card title="New order">
              <Space direction="vertical" style={{ width: "100%" }}>
                <Input placeholder="Customer" />
                <Select value="Standard post" style={{ width: 180 }} />
                <Checkbox checked>Gift wrap</Checkbox>
                <Switch checked />
                <Steps direction="vertical" size="small" current={1} items={named(["Basket", "Address", "Payment"])} />
                <Space>
                  <Button type="primary">Save</Button>
                  <Button>Cancel</Button>
                </Space>
              </Space>
            </Card>
          </Col>
        </Row>
      </Layout.Content>
      <Layout.Footer>Prices include tax.</Layout.Footer>
    </Layout>
  </Layout>
);

flushSync(() => createRoot(document.querySelector("#root")).render(<App />));
