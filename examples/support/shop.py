"""The order database, and the agent's tools."""

import csv
import json
from pathlib import Path
from typing import Literal

from agents import RunContextWrapper, function_tool

POLICIES = {
    "returns": "A delivered order can be refunded for 30 days.",
    "cancelling": "An order can be cancelled or redirected until it has shipped.",
    "shipping": "Shipping is free for orders over $50.",
}


class Shop:
    """A copy of the database in memory."""

    def __init__(self):
        with Path(__file__).with_name("orders.csv").open(encoding="utf-8") as file:
            self.orders = {row["id"]: row for row in csv.DictReader(file)}


Context = RunContextWrapper[Shop]


@function_tool
def get_policy(topic: Literal["returns", "cancelling", "shipping"]) -> str:
    """Gives the shop's policy on a topic."""
    return POLICIES[topic]


@function_tool
def find_order(run: Context, order_id: str) -> str:
    """Gives an order's item, total and status."""
    order = run.context.orders.get(order_id)
    shown = ("item", "total", "status", "days_since_delivery")
    return json.dumps({key: order[key] for key in shown} if order else {"found": False})


@function_tool
def verify_identity(run: Context, order_id: str, email: str) -> str:
    """Checks that an email address is the one on the order."""
    return json.dumps({"verified": run.context.orders[order_id]["email"] == email.lower()})


@function_tool
def refund_order(run: Context, order_id: str) -> str:
    """Pays an order back in full."""
    order = run.context.orders[order_id]
    order["status"] = "refunded"
    return f"Refunded ${order['total']}. It arrives in 5 days."


@function_tool
def cancel_order(run: Context, order_id: str) -> str:
    """Cancels an order."""
    run.context.orders[order_id]["status"] = "cancelled"
    return "The order is cancelled. Nothing was charged."


@function_tool
def change_address(run: Context, order_id: str, address: str) -> str:
    """Sends an order to another address."""
    run.context.orders[order_id]["address"] = address
    return f"The order now goes to {address}."


TOOLS = [get_policy, find_order, verify_identity, refund_order, cancel_order, change_address]
