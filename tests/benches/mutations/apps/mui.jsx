// A project tracker, built with Material UI.

import { Alert, AppBar, Avatar, Box, Button, Card, CardActions, CardContent, Checkbox, Chip } from "@mui/material";
import { CssBaseline, Drawer, FormControlLabel, Grid, LinearProgress, List, ListItemButton } from "@mui/material";
import { ListItemText, Pagination, Paper, Rating, Slider, Stack, Switch, Table, TableBody } from "@mui/material";
import { TableCell, TableHead, TableRow, TextField, Toolbar, Typography } from "@mui/material";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

const STATES = { Planned: "default", Active: "primary", Blocked: "error" };
const TASKS = ["Draft the brief", "Order samples", "Print labels", "Book the van", "Send invoices"];

const Navigation = () => (
  <Drawer variant="permanent" sx={{ width: 220, "& .MuiDrawer-paper": { width: 220, position: "static" } }}>
    <List>
      {["Board", "Tasks", "Calendar", "Reports", "Archive"].map((label) => (
        <ListItemButton key={label} selected={label === "Tasks"}>
          <ListItemText primary={label} />
        </ListItemButton>
      ))}
    </List>
  </Drawer>
);

const Milestone = ({ title, done }) => (
  <Card>
    <CardContent>
      <Typography variant="h6">{title}</Typography>
      <Typography color="text.secondary" gutterBottom>
        {done}% of its tasks are done, and the rest are planned for this month.
      </Typography>
      <LinearProgress variant="determinate" value={done} />
    </CardContent>
    <CardActions>
      <Button size="small">Open</Button>
      <Button size="small">Share</Button>
    </CardActions>
  </Card>
);

const Tasks = () => (
  <Paper sx={{ p: 2 }}>
    <Table size="small">
      <TableHead>
        <TableRow>
          {["Task", "Days", "State"].map((title) => (
            <TableCell key={title}>{title}</TableCell>
          ))}
        </TableRow>
      </TableHead>
      <TableBody>
        {TASKS.map((task, index) => {
          const [state, colour] = Object.entries(STATES)[index % 3];
          return (
            <TableRow key={task}>
              <TableCell>{task}</TableCell>
              <TableCell>{index * 3 + 2}</TableCell>
              <TableCell>
                <Chip size="small" label={state} color={colour} />
              </TableCell>
            </TableRow>
          );
        })}
      </TableBody>
    </Table>
    <Pagination count={4} sx={{ mt: 2 }} />
  </Paper>
);

const NewTask = () => (
  <Stack component={Paper} spacing={2} sx={{ p: 2 }}>
    <TextField label="Title" defaultValue="Taste the blend" helperText="Keep it short" />
    <FormControlLabel control={<Checkbox defaultChecked />} label="Remind me" />
    <FormControlLabel control={<Switch />} label="Repeat weekly" />
    <Slider defaultValue={40} />
    <Rating value={3} readOnly />
    <Button variant="contained">Add task</Button>
  </Stack>
);

const App = () => (
  <>
    <CssBaseline />
    <AppBar position="static">
      <Toolbar>
        <Typography variant="h6" sx={{ flexGrow: 1 }}>
          Spring launch
        </Typography>
        <Button color="inherit">Invite</Button>
        <Avatar>S</Avatar>
      </Toolbar>
    </AppBar>
    <Box sx={{ display: "flex" }}>
      <Navigation />
      <Grid container component="main" spacing={2} sx={{ p: 3, flex: 1 }}>
        <Grid size={12}>
          <Alert severity="info">The next review is on Thursday.</Alert>
        </Grid>
        {["Packaging", "Website", "Delivery"].map((title, index) => (
          <Grid size={4} key={title}>
            <Milestone title={title} done={80 - index * 30} />
          </Grid>
        ))}
        <Grid size={8}>
          <Tasks />
        </Grid>
        <Grid size={4}>
          <NewTask />
        </Grid>
      </Grid>
    </Box>
  </>
);

flushSync(() => createRoot(document.querySelector("#root")).render(<App />));
